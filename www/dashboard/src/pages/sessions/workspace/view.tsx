import { Camera, FolderClock, History } from 'lucide-react';
import type { Session, Snapshot } from 'managed-agents/sdk';
import { useEffect } from 'react';
import { useLocation, useSearch } from 'wouter';
import { client } from '@/api/client';
import { refreshAll, useAction, useLive } from '@/api/queries';
import { formatBytes, formatCount, formatDateTime } from '@/lib/format';
import { Button } from '@/ui/button';
import { FormDialog } from '@/ui/dialog';
import { SwitchField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { openDialog } from '@/ui/overlay';
import { Select } from '@/ui/select';
import { Empty, Loaded, Notice, Skeleton } from '@/ui/states';
import { toast } from '@/ui/toast';
import { Browser } from './browser';
import './workspace.css';

function describe({ cause, restored_generation: source }: Snapshot) {
  return {
    turn: 'After a turn',
    request: 'On request',
    fork: 'As forked',
    before_restore: 'Before a restore',
    restore: `Restored from ${source}`,
    recovery: `Recovered from ${source}`,
  }[cause];
}

function RestoreDialog({ snapshot, onClose }: { snapshot: Snapshot; onClose: () => void }) {
  const { session_id: sessionId, generation } = snapshot;
  const [, navigate] = useLocation();
  const { values, field } = useForm({ allow_loss: false });

  async function restore() {
    const { id } = await client.snapshots.restore(sessionId, generation, values);
    const { status, problem } = await client.snapshots.wait(sessionId, id);
    if (status === 'failed') throw new Error(problem ?? undefined);
    toast(`Restored generation ${generation}`);
    navigate(`/sessions/${sessionId}/workspace`);
  }

  return (
    <FormDialog
      title={`Restore generation ${generation}?`}
      description="The session’s processes are ended. What is in its workspace now is saved first."
      submit="Restore"
      onSubmit={restore}
      onClose={onClose}
    >
      <SwitchField
        label="Allow loss"
        hint="Leave out damaged files, and replace what cannot be saved."
        {...field('allow_loss')}
      />
    </FormDialog>
  );
}

/** The change stream does not tell when a snapshot is done. */
function useRefreshWhenDone(snapshots: Snapshot[]) {
  const { id, session_id: sessionId } = snapshots.find((s) => s.status === 'pending') ?? {};
  useEffect(() => {
    if (!id || !sessionId) return;
    const controller = new AbortController();
    client.snapshots.wait(sessionId, id, controller).then(refreshAll, () => undefined);
    return () => controller.abort();
  }, [id, sessionId]);
}

interface ViewProps {
  session: Session;
  /** A generation. Without one, the latest is followed. */
  panel?: string;
}

function Generations({ session, panel, snapshots }: ViewProps & { snapshots: Snapshot[] }) {
  const [, navigate] = useLocation();
  const search = useSearch();
  const take = useAction(() => client.snapshots.create(session.id));
  const canChange = session.status === 'idle';
  const shown =
    snapshots.find(({ generation }) => `${generation}` === panel) ??
    snapshots.find(({ status }) => status !== 'pending') ??
    snapshots.at(0);
  useRefreshWhenDone(snapshots);

  const takeButton = canChange && (
    <Button icon={Camera} busy={take.isPending} onClick={() => take.mutate()}>
      Snapshot now
    </Button>
  );
  if (!shown) {
    return (
      <Empty icon={FolderClock} title="No snapshots yet" action={takeButton}>
        The workspace is saved after each turn that uses the sandbox.
      </Empty>
    );
  }

  const isKept = shown.status === 'complete' || shown.status === 'partial';
  const options = snapshots.map((snapshot) => ({
    value: `${snapshot.generation}`,
    label: `${snapshot.generation} · ${describe(snapshot)}${snapshot.status === 'complete' ? '' : ` (${snapshot.status})`}`,
  }));
  const restore = () => openDialog((close) => <RestoreDialog snapshot={shown} onClose={close} />);
  return (
    <>
      <div className="workspace-bar">
        <Select
          label="Generation"
          options={options}
          value={`${shown.generation}`}
          onChange={(next) => navigate(`/sessions/${session.id}/workspace/${next}?${search}`)}
        />
        <span className="muted">
          {formatDateTime(shown.created_at)}
          {isKept &&
            ` · ${formatCount(shown.entry_count)} ${shown.entry_count === 1 ? 'entry' : 'entries'} · ${formatBytes(shown.size_bytes)}`}
        </span>
        <div className="row push">
          {takeButton}
          {canChange && isKept && (
            <Button icon={History} onClick={restore}>
              Restore
            </Button>
          )}
        </div>
      </div>
      {shown.problem && (
        <Notice
          tone={isKept ? 'warning' : 'danger'}
          title={shown.blocks_tools ? 'No tool runs until a restore succeeds' : undefined}
        >
          {shown.problem}
        </Notice>
      )}
      {isKept && <Browser snapshot={shown} />}
      {shown.status === 'pending' && <Skeleton />}
    </>
  );
}

export default function WorkspaceView({ session, panel }: ViewProps) {
  const query = useLive({
    key: ['snapshots', session.id],
    on: [`session:${session.id}`],
    fetch: () => client.snapshots.list(session.id, { limit: 1000 }).all(),
  });
  return (
    <div className="workspace">
      <Loaded query={query}>
        {(snapshots) => <Generations session={session} panel={panel} snapshots={snapshots} />}
      </Loaded>
    </div>
  );
}
