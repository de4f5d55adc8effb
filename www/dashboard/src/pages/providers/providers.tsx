import { FlaskConical, KeyRound, Plug, Trash2 } from 'lucide-react';
import type { Provider } from 'managed-agents/sdk';
import { Link } from 'wouter';
import { client } from '@/api/client';
import { useProviders } from '@/api/resources';
import { confirm } from '@/ui/confirm';
import { CreateButton } from '@/ui/create-button';
import { ActionMenu } from '@/ui/menu';
import { openDialog } from '@/ui/overlay';
import { Empty, Loaded } from '@/ui/states';
import { Table, type Column } from '@/ui/table';
import { Time } from '@/ui/time';
import { ProvidersFrame } from './frame';
import { NewProvider, ReplaceKey, TestProvider } from './provider-dialogs';

function keyOf({ api_key, api_key_fingerprint }: Provider) {
  if (!api_key) return <span className="muted">None</span>;
  return <code>{api_key.startsWith('$') ? api_key : `sha256:${api_key_fingerprint}`}</code>;
}

const COLUMNS: Column<Provider>[] = [
  { header: 'Name', cell: (provider) => provider.name },
  { header: 'Vendor', width: 130, cell: (provider) => provider.vendor },
  { header: 'Base URL', wideOnly: true, cell: (provider) => provider.base_url },
  { header: 'Key', width: 170, wideOnly: true, cell: keyOf },
  {
    header: 'Updated',
    width: 80,
    align: 'end',
    wideOnly: true,
    cell: (provider) => <Time value={provider.updated_at} />,
  },
];

const confirmDelete = (provider: Provider) =>
  confirm({
    title: `Delete “${provider.name}”?`,
    description: 'Its key is erased, and agents that name one of its models stop working.',
    submit: 'Delete',
    onSubmit: () => client.providers.delete(provider.id),
  });

const actionsOf = (provider: Provider) => (
  <ActionMenu
    label={`Actions for ${provider.name}`}
    actions={[
      {
        label: 'Test',
        icon: FlaskConical,
        run: () => openDialog((close) => <TestProvider provider={provider} onClose={close} />),
      },
      {
        label: 'Replace the key',
        icon: KeyRound,
        run: () => openDialog((close) => <ReplaceKey provider={provider} onClose={close} />),
      },
      { label: 'Delete', icon: Trash2, danger: true, run: () => confirmDelete(provider) },
    ]}
  />
);

export default function Providers() {
  return (
    <ProvidersFrame action={<CreateButton dialog={NewProvider}>New provider</CreateButton>}>
      <Loaded query={useProviders()}>
        {(providers) => (
          <Table
            label="Providers"
            columns={COLUMNS}
            rows={providers}
            actions={actionsOf}
            empty={
              <Empty icon={Plug} title="No providers">
                A provider adds a connection beside the{' '}
                <Link className="link" href="/settings/models">
                  default model
                </Link>
                , so that agents can use several vendors.
              </Empty>
            }
          />
        )}
      </Loaded>
    </ProvidersFrame>
  );
}
