import type { Schemas, Session } from 'managed-agents/sdk';
import { Card, Section } from '@/ui/page';
import { Table, type Column } from '@/ui/table';

const COLUMNS: Column<Schemas['MemoryStoreResource']>[] = [
  { header: 'Store', cell: ({ name }) => name },
  { header: 'Mounted at', wideOnly: true, cell: ({ mount_path }) => mount_path },
  {
    header: 'Access',
    width: 120,
    cell: ({ access }) => (access === 'read_only' ? 'Read only' : 'Read and write'),
  },
];

export function SessionStores({ session }: { session: Session }) {
  const mounts = session.resources.filter((resource) => resource.type === 'memory_store');
  if (!mounts.length) return null;
  return (
    <Section title="Memory">
      <Card>
        <Table
          label="Memory stores"
          rows={mounts}
          columns={COLUMNS}
          rowKey={({ memory_store_id }) => memory_store_id}
          href={({ memory_store_id }) => `/memory/${memory_store_id}`}
        />
      </Card>
    </Section>
  );
}
