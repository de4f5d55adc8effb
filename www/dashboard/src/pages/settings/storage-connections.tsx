import { Database, FlaskConical, KeyRound, Trash2 } from 'lucide-react';
import type { StorageConnection } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { useStorageConnections } from '@/api/resources';
import { formatBytes, formatCount } from '@/lib/format';
import { Status } from '@/ui/badge';
import { confirm } from '@/ui/confirm';
import { CreateButton } from '@/ui/create-button';
import { ActionMenu } from '@/ui/menu';
import { openDialog } from '@/ui/overlay';
import { Card, Section } from '@/ui/page';
import { Empty, Loaded, Notice } from '@/ui/states';
import { Table, type Column } from '@/ui/table';
import { NewConnection, ReplaceKey, TestConnection } from './storage-dialogs';

function statusOf({ status, is_chosen }: StorageConnection) {
  if (status === 'failing') return <Status tone="danger">Failing</Status>;
  return is_chosen ? <Status tone="success">In use</Status> : <Status tone="neutral">Idle</Status>;
}

const COLUMNS: Column<StorageConnection>[] = [
  { header: 'Name', cell: ({ name }) => name },
  { header: 'Status', width: 70, cell: statusOf },
  {
    header: 'Bucket',
    wideOnly: true,
    cell: ({ endpoint, bucket, prefix }) => (
      <span title={endpoint}>{prefix ? `${bucket}/${prefix}` : bucket}</span>
    ),
  },
  { header: 'Holds', width: 64, align: 'end', cell: ({ bytes }) => formatBytes(bytes) },
  {
    header: 'To upload',
    width: 64,
    align: 'end',
    wideOnly: true,
    cell: ({ pending_uploads }) => formatCount(pending_uploads),
  },
];

const confirmDelete = ({ id, name }: StorageConnection) =>
  confirm({
    title: `Delete “${name}”?`,
    description: 'Its key is erased. A connection that holds anything cannot be deleted.',
    submit: 'Delete',
    onSubmit: () => client.storageConnections.delete(id),
  });

const actionsOf = (connection: StorageConnection) => (
  <ActionMenu
    label={`Actions for ${connection.name}`}
    actions={[
      {
        label: 'Test',
        icon: FlaskConical,
        run: () =>
          openDialog((close) => <TestConnection connection={connection} onClose={close} />),
      },
      {
        label: 'Replace the key',
        icon: KeyRound,
        run: () => openDialog((close) => <ReplaceKey connection={connection} onClose={close} />),
      },
      { label: 'Delete', icon: Trash2, danger: true, run: () => confirmDelete(connection) },
    ]}
  />
);

const Outage = ({ connection }: { connection: StorageConnection }) => (
  <Notice tone="danger" title={`“${connection.name}” is failing`}>
    <p>{connection.problem}</p>
    <p>New files stay on the local disk, and are copied once it works again.</p>
  </Notice>
);

export default function StorageConnections() {
  return (
    <Section
      title="S3 connections"
      description="Buckets that can hold files, skills and snapshots."
      actions={<CreateButton dialog={NewConnection}>New connection</CreateButton>}
    >
      <Loaded query={useStorageConnections()}>
        {(connections) => (
          <>
            {connections.map((one) => one.problem && <Outage key={one.id} connection={one} />)}
            <Card>
              <Table
                label="S3 connections"
                columns={COLUMNS}
                rows={connections}
                actions={actionsOf}
                empty={
                  <Empty icon={Database} title="No connections">
                    Everything is on the server’s own disk.
                  </Empty>
                }
              />
            </Card>
          </>
        )}
      </Loaded>
    </Section>
  );
}
