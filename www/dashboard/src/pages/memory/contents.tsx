import { FileText, Folder, History } from 'lucide-react';
import type { MemoryListItem, MemoryStore, MemoryVersion } from 'managed-agents/sdk';
import { Link } from 'wouter';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { formatBytes, sentenceCase } from '@/lib/format';
import { Empty } from '@/ui/states';
import { PagedTable, type Column } from '@/ui/table';
import { Time } from '@/ui/time';
import { Author } from './author';
import { memoryHref, topicsOf } from './queries';
import './memory.css';

const directoryHref = (storeId: string, path: string) =>
  `/memory/${storeId}?in=${encodeURIComponent(path)}`;

const MEMORY_COLUMNS: Column<MemoryListItem>[] = [
  {
    header: 'Name',
    cell: ({ type, path }) => (
      <span className="memory-name">
        {type === 'memory' ? <FileText aria-hidden /> : <Folder aria-hidden />}
        <span className="truncate">{/[^/]+\/?$/.exec(path)}</span>
      </span>
    ),
  },
  {
    header: 'Size',
    width: 96,
    align: 'end',
    wideOnly: true,
    cell: (item) => item.type === 'memory' && formatBytes(item.content_size_bytes),
  },
  {
    header: 'Updated',
    width: 110,
    align: 'end',
    cell: (item) => item.type === 'memory' && <Time value={item.updated_at} />,
  },
];

function Trail({ store, directory }: { store: MemoryStore; directory: string }) {
  const names = directory.split('/').slice(0, -1);
  return (
    <nav className="memory-trail" aria-label="Directory">
      {names.map((name, index) => (
        <Link
          key={index}
          className="link"
          href={directoryHref(store.id, `${names.slice(0, index + 1).join('/')}/`)}
        >
          {name || store.name}
        </Link>
      ))}
    </nav>
  );
}

export function Directory({ store, directory }: { store: MemoryStore; directory: string }) {
  const items = usePaged({
    key: ['memory', store.id, 'in', directory],
    on: topicsOf(store.id),
    fetch: (paging) =>
      client.memoryStores.memories.list(store.id, { ...paging, path_prefix: directory, depth: 1 }),
  });

  return (
    <>
      {directory !== '/' && <Trail store={store} directory={directory} />}
      <PagedTable
        label="Memories"
        query={items}
        columns={MEMORY_COLUMNS}
        rowKey={({ path }) => path}
        href={(item) =>
          item.type === 'memory'
            ? memoryHref(store.id, item.id)
            : directoryHref(store.id, item.path)
        }
        empty={
          <Empty icon={FileText} title="No memories here">
            Write one, or start a session with this store and let the agent.
          </Empty>
        }
      />
    </>
  );
}

const CHANGE_COLUMNS: Column<MemoryVersion>[] = [
  { header: 'Path', cell: ({ path }) => path ?? <span className="muted">Redacted</span> },
  { header: 'Change', width: 100, cell: ({ operation }) => sentenceCase(operation) },
  { header: 'By', width: 180, wideOnly: true, cell: (version) => <Author version={version} /> },
  {
    header: 'When',
    width: 96,
    align: 'end',
    cell: ({ created_at }) => <Time value={created_at} />,
  },
];

/** Every version in the store, which is also the way to a deleted memory. */
export function Changes({ store }: { store: MemoryStore }) {
  const versions = usePaged({
    key: ['memory', store.id, 'changes'],
    on: topicsOf(store.id),
    fetch: (paging) => client.memoryStores.versions.list(store.id, paging),
  });

  return (
    <PagedTable
      label="Changes"
      query={versions}
      columns={CHANGE_COLUMNS}
      href={({ memory_id }) => `${memoryHref(store.id, memory_id)}/history`}
      empty={<Empty icon={History} title="Nothing has been written yet" />}
    />
  );
}
