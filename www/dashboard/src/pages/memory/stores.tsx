import { Brain } from 'lucide-react';
import type { MemoryStore } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { formatCount } from '@/lib/format';
import { Badge } from '@/ui/badge';
import { CreateButton } from '@/ui/create-button';
import { Page } from '@/ui/page';
import { Empty } from '@/ui/states';
import { PagedTable, type Column } from '@/ui/table';
import { StoreDialog } from './store-dialog';

const COLUMNS: Column<MemoryStore>[] = [
  {
    header: 'Name',
    cell: ({ name, archived_at }) => (
      <>
        {name} {archived_at && <Badge>Archived</Badge>}
      </>
    ),
  },
  { header: 'Description', wideOnly: true, cell: ({ description }) => description },
  {
    header: 'Memories',
    width: 110,
    align: 'end',
    cell: (store) => formatCount(store.memory_count),
  },
];

export default function Stores() {
  const stores = usePaged({
    key: ['memory', 'stores'],
    on: ['memory_store'],
    fetch: (paging) => client.memoryStores.list({ ...paging, include_archived: true }),
  });

  return (
    <Page
      title="Memory"
      layout="flush"
      actions={<CreateButton dialog={StoreDialog}>New store</CreateButton>}
    >
      <PagedTable
        label="Memory stores"
        query={stores}
        columns={COLUMNS}
        href={({ id }) => `/memory/${id}`}
        empty={
          <Empty icon={Brain} title="No memory stores yet">
            A store holds notes that agents read and write from one session to the next.
          </Empty>
        }
      />
    </Page>
  );
}
