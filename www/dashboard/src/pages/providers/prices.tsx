import { Pencil, SearchX, Trash2 } from 'lucide-react';
import type { Price } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { useSearchParam } from '@/lib/use-search-param';
import { Badge } from '@/ui/badge';
import { confirm } from '@/ui/confirm';
import { CreateButton } from '@/ui/create-button';
import { ActionMenu } from '@/ui/menu';
import { openDialog } from '@/ui/overlay';
import { SearchInput } from '@/ui/search-input';
import { Empty, Loaded } from '@/ui/states';
import { Table, type Column } from '@/ui/table';
import { ProvidersFrame } from './frame';
import { PriceDialog } from './price-dialog';

const rates = new Intl.NumberFormat('en-US', {
  style: 'currency',
  currency: 'USD',
  maximumFractionDigits: 4,
});

const rateColumn = (header: string, rate: (price: Price) => number): Column<Price> => ({
  header,
  width: 78,
  align: 'end',
  cell: (price) => rates.format(rate(price)),
});

const COLUMNS: Column<Price>[] = [
  {
    header: 'Model',
    cell: ({ model, source }) => (
      <span className="row">
        <span className="truncate">{model}</span>
        {source === 'operator' && <Badge tone="accent">Yours</Badge>}
      </span>
    ),
  },
  { header: 'Provider', width: 160, wideOnly: true, cell: (price) => price.provider },
  { ...rateColumn('Input / 1M', (price) => price.input), width: 62 },
  { ...rateColumn('Output / 1M', (price) => price.output), width: 70 },
  { ...rateColumn('Cache read', (price) => price.cache_read ?? price.input), wideOnly: true },
  { ...rateColumn('Cache write', (price) => price.cache_write ?? price.input), wideOnly: true },
];

const confirmRemove = (price: Price) =>
  confirm({
    title: `Remove your price of ${price.model}?`,
    description: 'The built-in price applies again, if there is one. Recorded costs do not change.',
    submit: 'Remove',
    onSubmit: () => client.prices.delete(price.id),
  });

const actionsOf = (price: Price) => (
  <ActionMenu
    label={`Actions for ${price.model}`}
    actions={[
      {
        label: 'Change',
        icon: Pencil,
        run: () => openDialog((close) => <PriceDialog price={price} onClose={close} />),
      },
      price.source === 'operator' && {
        label: 'Remove',
        icon: Trash2,
        danger: true,
        run: () => confirmRemove(price),
      },
    ]}
  />
);

export default function Prices() {
  const [search, setSearch] = useSearchParam('q', '');
  const prices = useLive({
    key: ['prices'],
    on: ['price', 'model_preset'],
    fetch: () => client.prices.list({ limit: 1000 }).all(),
  });
  const matches = (price: Price) =>
    `${price.provider}/${price.model}`.toLowerCase().includes(search.trim().toLowerCase());

  return (
    <ProvidersFrame
      action={<CreateButton dialog={PriceDialog}>Set a price</CreateButton>}
      filter={<SearchInput label="Filter prices" value={search} onChange={setSearch} />}
    >
      <Loaded query={prices}>
        {(rows) => (
          <Table
            label="Prices"
            columns={COLUMNS}
            rows={rows.filter(matches)}
            actions={actionsOf}
            empty={
              <Empty icon={SearchX} title="No price matches">
                Without a price, a model’s cost is unknown and no budget can cover it.
              </Empty>
            }
          />
        )}
      </Loaded>
    </ProvidersFrame>
  );
}
