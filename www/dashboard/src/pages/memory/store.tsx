import { Archive, MessagesSquare, Pencil, Plus, Trash2 } from 'lucide-react';
import type { MemoryStore } from 'managed-agents/sdk';
import { useLocation, useParams } from 'wouter';
import { client } from '@/api/client';
import { useSearchParam } from '@/lib/use-search-param';
import { Badge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { confirm } from '@/ui/confirm';
import { Id } from '@/ui/copy';
import { FormDialog } from '@/ui/dialog';
import { TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { ActionMenu } from '@/ui/menu';
import { openDialog } from '@/ui/overlay';
import { Page } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { Tabs } from '@/ui/tabs';
import { Changes, Directory } from './contents';
import { memoryHref, useStore } from './queries';
import { StoreDialog } from './store-dialog';

const PARENT = { title: 'Memory', href: '/memory' };
const VIEWS = [
  { value: '', label: 'Memories' },
  { value: 'changes', label: 'Changes' },
];

interface Place {
  store: MemoryStore;
  directory: string;
}

function NewMemory({ store, directory, onClose }: Place & { onClose: () => void }) {
  const [, navigate] = useLocation();
  const { values, field } = useForm({ path: directory, content: '' });

  async function create() {
    const { id } = await client.memoryStores.memories.create(store.id, values);
    navigate(memoryHref(store.id, id));
  }

  return (
    <FormDialog title="New memory" submit="Create memory" wide onSubmit={create} onClose={onClose}>
      <TextField label="Path" hint="Such as /notes/overview.md" mono {...field('path')} />
      <TextField label="Content" rows={10} mono {...field('content')} />
    </FormDialog>
  );
}

function Actions({ store, directory }: Place) {
  const [, navigate] = useLocation();
  const { id, name, archived_at } = store;

  const edit = () => openDialog((close) => <StoreDialog store={store} onClose={close} />);
  const add = () =>
    openDialog((close) => <NewMemory store={store} directory={directory} onClose={close} />);
  const archive = () =>
    confirm({
      title: `Archive “${name}”?`,
      description:
        'Nothing more can be written to it, and no new session can use it. This cannot be undone.',
      submit: 'Archive',
      onSubmit: () => client.memoryStores.archive(id),
    });
  const remove = () =>
    confirm({
      title: `Delete “${name}”?`,
      description: 'Its memories and their history go with it. This cannot be undone.',
      submit: 'Delete',
      async onSubmit() {
        navigate(PARENT.href);
        await client.memoryStores.delete(id);
      },
    });

  return (
    <>
      {!archived_at && (
        <Button variant="primary" icon={Plus} onClick={add}>
          New memory
        </Button>
      )}
      <ActionMenu
        label="More actions"
        actions={[
          !archived_at && {
            label: 'Start a session',
            icon: MessagesSquare,
            run: () => navigate(`/sessions/new?memory=${id}`),
          },
          !archived_at && { label: 'Edit', icon: Pencil, run: edit },
          !archived_at && { label: 'Archive', icon: Archive, run: archive },
          { label: 'Delete', icon: Trash2, danger: true, run: remove },
        ]}
      />
    </>
  );
}

export default function StorePage() {
  const { id, view = '' } = useParams<{ id: string; view?: string }>();
  const [, navigate] = useLocation();
  const [directory] = useSearchParam('in', '/');
  const query = useStore(id);

  return (
    <Page
      title={query.data?.name ?? 'Memory store'}
      parent={PARENT}
      layout="flush"
      status={query.data?.archived_at && <Badge>Archived</Badge>}
      actions={query.data && <Actions store={query.data} directory={directory} />}
      toolbar={
        <>
          <Tabs
            label="View"
            options={VIEWS}
            value={view}
            onChange={(next) => navigate(`/memory/${id}/${next}`)}
          />
          <span className="push wide-only">
            <Id value={id} />
          </span>
        </>
      }
    >
      <Loaded query={query}>
        {(store) =>
          view ? <Changes store={store} /> : <Directory store={store} directory={directory} />
        }
      </Loaded>
    </Page>
  );
}
