import { Archive, Bookmark, Copy } from 'lucide-react';
import type { Preset } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { confirm } from '@/ui/confirm';
import { CreateButton } from '@/ui/create-button';
import { ActionMenu } from '@/ui/menu';
import { openDialog } from '@/ui/overlay';
import { Empty } from '@/ui/states';
import { PagedTable, type Column } from '@/ui/table';
import { Time } from '@/ui/time';
import { ProvidersFrame } from './frame';
import { PresetDialog } from './preset-dialog';

const describe = ({ settings }: Preset) =>
  Object.entries(settings)
    .map(([name, value]) =>
      (typeof value === 'object' ? name : `${name} ${value}`).replaceAll('_', ' '),
    )
    .join(', ');

const COLUMNS: Column<Preset>[] = [
  { header: 'Name', cell: (preset) => preset.name },
  { header: 'Model', cell: (preset) => <code>{`${preset.provider}/${preset.model}`}</code> },
  { header: 'Settings', wideOnly: true, cell: describe },
  {
    header: 'Created',
    width: 80,
    align: 'end',
    wideOnly: true,
    cell: (preset) => <Time value={preset.created_at} />,
  },
];

const confirmArchive = ({ name }: Preset) =>
  confirm({
    title: `Archive “${name}”?`,
    description: 'No agent can choose it any more. Those that name it go on working.',
    submit: 'Archive',
    onSubmit: () => client.presets.archive(name),
  });

const actionsOf = (preset: Preset) => (
  <ActionMenu
    label={`Actions for ${preset.name}`}
    actions={[
      {
        label: 'Duplicate',
        icon: Copy,
        run: () => openDialog((close) => <PresetDialog original={preset} onClose={close} />),
      },
      { label: 'Archive', icon: Archive, danger: true, run: () => confirmArchive(preset) },
    ]}
  />
);

export default function Presets() {
  const presets = usePaged({
    key: ['presets', 'list'],
    on: ['model_preset'],
    fetch: (paging) => client.presets.list(paging),
  });

  return (
    <ProvidersFrame action={<CreateButton dialog={PresetDialog}>New preset</CreateButton>}>
      <PagedTable
        label="Presets"
        query={presets}
        columns={COLUMNS}
        actions={actionsOf}
        empty={
          <Empty icon={Bookmark} title="No presets">
            A preset gives a provider’s model and its settings a name that agents can use.
          </Empty>
        }
      />
    </ProvidersFrame>
  );
}
