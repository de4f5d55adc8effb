import { Receipt } from 'lucide-react';
import type { Schemas } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { formatCost, formatCount, plural } from '@/lib/format';
import { useSearchParam } from '@/lib/use-search-param';
import { Card, Section } from '@/ui/page';
import { Empty } from '@/ui/states';
import { PagedTable, type Column } from '@/ui/table';
import { Segmented } from '@/ui/tabs';
import { useScopes } from './scopes';

type Total = Schemas['UsageTotal'];

const GROUPS = [
  { value: 'model', label: 'Model' },
  { value: 'agent', label: 'Agent' },
  { value: 'api_key', label: 'API key' },
] as const;

const SOURCES = {
  provider_reported: 'The provider',
  estimated: 'Tokens × price',
  unavailable: 'No price',
};

const sourceOf = ({ cost_source, requests_without_cost: unpriced }: Total) =>
  unpriced && cost_source !== 'unavailable'
    ? `${plural(unpriced, 'request')} unpriced`
    : SOURCES[cost_source];

const COLUMNS: Column<Total>[] = [
  {
    header: 'Requests',
    width: 70,
    align: 'end',
    wideOnly: true,
    cell: (total) => formatCount(total.requests),
  },
  {
    header: 'Input tokens',
    width: 90,
    align: 'end',
    wideOnly: true,
    cell: (total) => formatCount(total.input_tokens),
  },
  {
    header: 'Output tokens',
    width: 90,
    align: 'end',
    wideOnly: true,
    cell: (total) => formatCount(total.output_tokens),
  },
  { header: 'Cost from', width: 140, align: 'end', wideOnly: true, cell: sourceOf },
  { header: 'Cost', width: 80, align: 'end', cell: (total) => formatCost(total.cost_nano_usd) },
];

const startOfMonth = () => `${new Date().toISOString().slice(0, 7)}-01T00:00:00Z`;

export function Usage() {
  const [group, setGroup] = useSearchParam<(typeof GROUPS)[number]['value']>('by', 'model');
  const scopes = useScopes();
  const totals = usePaged({
    key: ['usage', group],
    on: ['session'],
    fetch: (paging) =>
      client.usage.report({ ...paging, group_by: group, 'created_at[gte]': startOfMonth() }),
  });
  const nameOf = ({ id }: Total) =>
    scopes.find(({ value }) => value === id)?.label ?? id ?? 'A revoked key';

  return (
    <Section
      title="Spent this month"
      actions={<Segmented label="Group by" options={GROUPS} value={group} onChange={setGroup} />}
    >
      <Card>
        <PagedTable
          label="Usage"
          query={totals}
          columns={[{ header: 'Name', cell: nameOf }, ...COLUMNS]}
          empty={<Empty icon={Receipt} title="Nothing was spent" />}
        />
      </Card>
    </Section>
  );
}
