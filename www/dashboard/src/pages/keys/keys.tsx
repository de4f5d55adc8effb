import { KeyRound, Trash2 } from 'lucide-react';
import type { ApiKey } from 'managed-agents/sdk';
import { client, createFirstKey } from '@/api/client';
import { useApiKeys, useSignIn } from '@/api/resources';
import { Badge } from '@/ui/badge';
import { confirm } from '@/ui/confirm';
import { CreateButton } from '@/ui/create-button';
import { FormDialog } from '@/ui/dialog';
import { TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { ActionMenu } from '@/ui/menu';
import { Page } from '@/ui/page';
import { showSecret } from '@/ui/secret-dialog';
import { Empty, Loaded, Notice } from '@/ui/states';
import { Table, type Column } from '@/ui/table';
import { Time } from '@/ui/time';

const COLUMNS: Column<ApiKey>[] = [
  {
    header: 'Name',
    cell: ({ name, source }) => (
      <span className="row">
        <span className="truncate">{name}</span>
        {source === 'config_env' && <Badge>From the environment</Badge>}
      </span>
    ),
  },
  { header: 'Key', cell: (key) => <code>{key.key_prefix}</code> },
  {
    header: 'Created',
    width: 96,
    align: 'end',
    wideOnly: true,
    cell: (key) => <Time value={key.created_at} />,
  },
];

function NewKey({ onClose }: { onClose: () => void }) {
  const { values, field } = useForm({ name: '' });
  const isFirst = !useSignIn().data?.required;
  const create = () => (isFirst ? createFirstKey(values.name) : client.apiKeys.create(values));

  return (
    <FormDialog
      title="New API key"
      submit="Create key"
      onSubmit={() => create().then(showSecret)}
      onClose={onClose}
    >
      <TextField label="Name" placeholder="What the key is for" {...field('name')} />
      {isFirst && (
        <Notice tone="warning">
          From the first key on, every client needs one. This browser stays signed in.
        </Notice>
      )}
    </FormDialog>
  );
}

const confirmRevoke = (key: ApiKey) =>
  confirm({
    title: `Revoke “${key.name}”?`,
    description: 'Whatever uses it is refused at once, browsers that signed in with it too.',
    submit: 'Revoke',
    onSubmit: () => client.apiKeys.delete(key.id),
  });

export default function Keys() {
  return (
    <Page
      title="API keys"
      layout="flush"
      actions={<CreateButton dialog={NewKey}>New key</CreateButton>}
    >
      <Loaded query={useApiKeys()}>
        {(keys) => (
          <Table
            label="API keys"
            columns={COLUMNS}
            rows={keys}
            actions={(key) => (
              <ActionMenu
                label={`Actions for ${key.name}`}
                actions={[
                  key.source === 'managed' && {
                    label: 'Revoke',
                    icon: Trash2,
                    danger: true,
                    run: () => confirmRevoke(key),
                  },
                ]}
              />
            )}
            empty={
              <Empty icon={KeyRound} title="No API keys">
                The server admits only its own user, on this machine. Create a key to reach it from
                anywhere else.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Page>
  );
}
