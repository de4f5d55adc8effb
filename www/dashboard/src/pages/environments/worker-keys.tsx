import { KeyRound, Plus, Trash2 } from 'lucide-react';
import type { WorkerKey } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { sentenceCase } from '@/lib/format';
import { Status } from '@/ui/badge';
import { Button } from '@/ui/button';
import { confirm } from '@/ui/confirm';
import { FormDialog } from '@/ui/dialog';
import { SelectField, TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { ActionMenu } from '@/ui/menu';
import { openDialog } from '@/ui/overlay';
import { Card, Section } from '@/ui/page';
import { showSecret } from '@/ui/secret-dialog';
import { Empty } from '@/ui/states';
import { PagedTable, type Column } from '@/ui/table';
import { Time } from '@/ui/time';

const DAY_MS = 86_400_000;

const LIFETIMES = [
  { value: '0', label: 'Never' },
  { value: '7', label: 'In 7 days' },
  { value: '30', label: 'In 30 days' },
  { value: '365', label: 'In a year' },
];

const COLUMNS: Column<WorkerKey>[] = [
  { header: 'Name', cell: (key) => key.name },
  { header: 'Key', wideOnly: true, cell: (key) => <code>{key.key_prefix}</code> },
  {
    header: 'Status',
    width: 80,
    cell: ({ status }) => (
      <Status tone={status === 'active' ? 'success' : 'neutral'}>{sentenceCase(status)}</Status>
    ),
  },
  {
    header: 'Expires',
    width: 96,
    align: 'end',
    wideOnly: true,
    cell: (key) => (key.expires_at ? <Time value={key.expires_at} /> : 'Never'),
  },
];

function NewWorkerKey({ environmentId, onClose }: { environmentId: string; onClose: () => void }) {
  const { values, field } = useForm({ name: '', days: '0' });

  async function create() {
    const days = Number(values.days);
    const expires_at = days ? new Date(Date.now() + days * DAY_MS).toISOString() : undefined;
    showSecret(
      await client.environments.createWorkerKey(environmentId, { name: values.name, expires_at }),
    );
  }

  return (
    <FormDialog title="New worker key" submit="Create key" onSubmit={create} onClose={onClose}>
      <TextField label="Name" placeholder="Which worker it is for" {...field('name')} />
      <SelectField label="Expires" options={LIFETIMES} {...field('days')} />
    </FormDialog>
  );
}

const confirmRevoke = (key: WorkerKey) =>
  confirm({
    title: `Revoke “${key.name}”?`,
    description: 'This cannot be undone.',
    submit: 'Revoke',
    onSubmit: () => client.environments.revokeWorkerKey(key.environment_id, key.id),
  });

export function WorkerKeys({ environmentId }: { environmentId: string }) {
  const keys = usePaged({
    key: ['worker-keys', environmentId],
    on: ['worker_key'],
    fetch: (paging) => client.environments.workerKeys(environmentId, paging),
  });
  const add = () =>
    openDialog((close) => <NewWorkerKey environmentId={environmentId} onClose={close} />);

  return (
    <Section
      title="Worker keys"
      actions={
        <Button size="small" icon={Plus} onClick={add}>
          New worker key
        </Button>
      }
    >
      <Card>
        <PagedTable
          label="Worker keys"
          query={keys}
          columns={COLUMNS}
          actions={(key) => (
            <ActionMenu
              label={`Actions for ${key.name}`}
              actions={[
                key.status === 'active' && {
                  label: 'Revoke',
                  icon: Trash2,
                  danger: true,
                  run: () => confirmRevoke(key),
                },
              ]}
            />
          )}
          empty={
            <Empty icon={KeyRound} title="No worker keys">
              A worker key identifies a self-hosted worker of this environment.
            </Empty>
          }
        />
      </Card>
    </Section>
  );
}
