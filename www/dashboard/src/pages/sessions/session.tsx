import { Bot, Bug, Files, FolderClock, GitFork, MessageSquare } from 'lucide-react';
import type { Session } from 'managed-agents/sdk';
import { Link, useLocation, useParams } from 'wouter';
import { messageOf, statusOf } from '@/api/errors';
import { lazy } from '@/app/lazy';
import { formatCost, formatCount } from '@/lib/format';
import { Button } from '@/ui/button';
import { Page } from '@/ui/page';
import { Failure, Notice, Skeleton } from '@/ui/states';
import { Tabs } from '@/ui/tabs';
import { AttachmentArea } from '../files/attachments';
import { useSessionLog } from './log/use-session-log';
import { useSession } from './queries';
import { SessionStatus } from './status';
import { titleOf } from './title';
import { TranscriptView } from './transcript/view';
import './session.css';

const SessionMenu = lazy(() => import('./menu'), null);
const DebugView = lazy(() => import('./debug/view'));
const FilesView = lazy(() => import('../files/session-files'));
const WorkspaceView = lazy(() => import('./workspace/view'));

const PARENT = { title: 'Sessions', href: '/sessions' };
const NANO_USD_A_CENT = 1e7;
const VIEWS = [
  { value: 'transcript', label: 'Transcript', icon: MessageSquare },
  { value: 'files', label: 'Files', icon: Files },
  { value: 'workspace', label: 'Workspace', icon: FolderClock },
  { value: 'debug', label: 'Debug', icon: Bug },
];

function Facts({ session: { agent, usage, forked_from } }: { session: Session }) {
  const cents = Number(usage.list_cost?.amount);
  return (
    <div className="session-facts push wide-only">
      {forked_from && (
        <Link href={`/sessions/${forked_from.session_id}`} className="row">
          <GitFork aria-hidden />
          Source
        </Link>
      )}
      <Link href={`/agents/${agent.id}`} className="row">
        <Bot aria-hidden />
        <span className="truncate">{agent.name}</span>
        <span>v{agent.version}</span>
      </Link>
      <span>{formatCount(usage.input_tokens + usage.output_tokens)} tokens</span>
      {cents > 0 && <span>{formatCost(cents * NANO_USD_A_CENT)}</span>}
    </div>
  );
}

function SessionPage({ id, view, panel }: { id: string; view?: string; panel?: string }) {
  const [, navigate] = useLocation();
  const query = useSession(id);
  const log = useSessionLog(id);
  const session = statusOf(query.error) === 404 ? undefined : query.data;

  if (!session || log.loaded === 'nothing') {
    const error = query.error ?? log.error;
    const retry = () => void query.refetch().then(log.retry);
    return (
      <Page title="Session" parent={PARENT}>
        {error ? <Failure error={error} retry={retry} /> : <Skeleton />}
      </Page>
    );
  }

  const activity = log.activity ?? session.status;
  const shown = VIEWS.find(({ value }) => value === view)?.value ?? 'transcript';
  return (
    <Page
      title={titleOf(session)}
      parent={PARENT}
      layout="fill"
      status={
        <span className="session-status" role="status">
          <SessionStatus activity={activity} />
        </span>
      }
      actions={<SessionMenu session={session} onDeleted={() => navigate(PARENT.href)} />}
      toolbar={
        <>
          <Tabs
            label="View"
            options={VIEWS}
            value={shown}
            onChange={(next) =>
              navigate(`/sessions/${id}${next === 'transcript' ? '' : `/${next}`}`)
            }
          />
          <Facts session={session} />
        </>
      }
    >
      {log.error && (
        <div className="session-problem">
          <Notice
            tone="danger"
            title="This session is no longer being followed"
            action={<Button onClick={log.retry}>Try again</Button>}
          >
            {messageOf(log.error)}
          </Notice>
        </div>
      )}
      {shown === 'transcript' && (
        <AttachmentArea session={session}>
          <TranscriptView session={session} log={log} activity={activity} />
        </AttachmentArea>
      )}
      {shown === 'files' && <FilesView session={session} />}
      {shown === 'workspace' && <WorkspaceView session={session} panel={panel} />}
      {shown === 'debug' && <DebugView session={session} log={log} panel={panel} />}
    </Page>
  );
}

export default function SessionRoute() {
  const { id, view, panel } = useParams<{ id: string; view?: string; panel?: string }>();
  return <SessionPage key={id} id={id} view={view} panel={panel} />;
}
