import { Archive, GitFork, OctagonX, Pencil, Trash2 } from 'lucide-react';
import type { Session } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { useAction } from '@/api/queries';
import { confirm } from '@/ui/confirm';
import { FormDialog } from '@/ui/dialog';
import { TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { ActionMenu } from '@/ui/menu';
import { openDialog } from '@/ui/overlay';
import { openFork } from './fork';
import { titleOf } from './title';

function RenameDialog({ session, onClose }: { session: Session; onClose: () => void }) {
  const { values, field } = useForm({ title: session.title ?? '' });
  const rename = () => client.sessions.update(session.id, { title: values.title.trim() || null });
  return (
    <FormDialog title="Rename session" submit="Rename" onSubmit={rename} onClose={onClose}>
      <TextField label="Title" autoFocus {...field('title')} />
    </FormDialog>
  );
}

export default function SessionMenu({
  session,
  onDeleted,
}: {
  session: Session;
  onDeleted?: () => void;
}) {
  const { id } = session;
  const isOpen = !session.archived_at;
  const stop = useAction(() => client.sessions.stop(id), 'Stopped the session and its processes');

  const rename = () => openDialog((close) => <RenameDialog session={session} onClose={close} />);
  const archive = () =>
    confirm({
      title: 'Archive this session?',
      description: `“${titleOf(session)}” keeps its history, but can never take another message.`,
      submit: 'Archive',
      onSubmit: () => client.sessions.archive(id),
    });
  const remove = () =>
    confirm({
      title: 'Delete this session?',
      description: `The history and the files of “${titleOf(session)}” are deleted for good.`,
      submit: 'Delete',
      onSubmit: () => client.sessions.delete(id).then(onDeleted),
    });

  return (
    <ActionMenu
      label="Session actions"
      actions={[
        isOpen && { label: 'Rename', icon: Pencil, run: rename },
        { label: 'Fork', icon: GitFork, run: () => openFork(id) },
        isOpen && { label: 'Stop all processes', icon: OctagonX, run: () => stop.mutate() },
        isOpen && { label: 'Archive', icon: Archive, run: archive },
        { label: 'Delete', icon: Trash2, run: remove, danger: true },
      ]}
    />
  );
}
