import { SearchX, Trash2 } from 'lucide-react';
import type { MemoryVersion } from 'managed-agents/sdk';
import { useLocation, useParams } from 'wouter';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { CodeBlock } from '@/content/code-block';
import { Badge } from '@/ui/badge';
import { confirm } from '@/ui/confirm';
import { ActionMenu } from '@/ui/menu';
import { Page } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';
import { Tabs } from '@/ui/tabs';
import { Editor } from './editor';
import { History } from './history';
import { memoryHref, topicsOf, useStore } from './queries';
import { languageOf } from './save';
import './memory.css';

const VIEWS = [
  { value: '', label: 'Content' },
  { value: 'history', label: 'History' },
];

function Menu({ latest }: { latest: MemoryVersion }) {
  const [, navigate] = useLocation();
  const { memory_store_id: storeId, memory_id: id, content_sha256: hash } = latest;
  if (!hash) return null;

  const remove = () =>
    confirm({
      title: `Delete ${latest.path}?`,
      description: 'Its history is kept, under the store’s changes, and can bring it back.',
      submit: 'Delete',
      async onSubmit() {
        await client.memoryStores.memories.delete(storeId, id, { expected_content_sha256: hash });
        navigate(`/memory/${storeId}`);
      },
    });

  return (
    <ActionMenu
      label="More actions"
      actions={[{ label: 'Delete', icon: Trash2, danger: true, run: remove }]}
    />
  );
}

/** It reads versions rather than the memory, since those outlive it. */
export default function MemoryPage() {
  const { id, memoryId, view = '' } = useParams<{ id: string; memoryId: string; view?: string }>();
  const [, navigate] = useLocation();
  const store = useStore(id).data;
  const versions = usePaged({
    key: ['memory', id, memoryId],
    on: topicsOf(id),
    fetch: (paging) =>
      client.memoryStores.versions.list(id, { ...paging, memory_id: memoryId, view: 'full' }),
  });
  const latest = versions.data?.[0];
  const path = versions.data?.find((version) => version.path)?.path;
  const isWritable = !store?.archived_at;

  function body() {
    if (!latest) return <Empty icon={SearchX} title="Not found" />;
    if (view) return <History query={versions} latest={latest} isWritable={isWritable} />;
    if (isWritable) return <Editor key={memoryId} latest={latest} lastPath={path ?? ''} />;
    return <CodeBlock code={latest.content ?? ''} language={languageOf(latest.path)} />;
  }

  return (
    <Page
      title={path ?? 'Memory'}
      parent={{ title: store?.name ?? 'Store', href: `/memory/${id}` }}
      layout="narrow"
      status={latest?.operation === 'deleted' && <Badge>Deleted</Badge>}
      actions={latest && <Menu latest={latest} />}
      toolbar={
        <Tabs
          label="View"
          options={VIEWS}
          value={view}
          onChange={(next) => navigate(`${memoryHref(id, memoryId)}/${next}`)}
        />
      }
    >
      <Loaded query={versions}>{body}</Loaded>
    </Page>
  );
}
