import { MessagesSquare, Plus, Search, SearchX } from 'lucide-react';
import { useLive, usePaged } from '@/api/queries';
import { useAgents } from '@/api/resources';
import { lazy } from '@/app/lazy';
import { formatCount, formatDuration } from '@/lib/format';
import { useSearchParam } from '@/lib/use-search-param';
import { LinkButton } from '@/ui/button';
import { Page } from '@/ui/page';
import { Select } from '@/ui/select';
import { Empty } from '@/ui/states';
import { PagedTable } from '@/ui/table';
import { Tabs } from '@/ui/tabs';
import { Time } from '@/ui/time';
import { fetchSessions, STATUS_FILTERS } from './filters';
import { fetchWaitingIds } from './queries';
import { SessionStatus } from './status';
import { titleOf } from './title';
import './session.css';

const SessionMenu = lazy(() => import('./menu'), null);

export default function Sessions() {
  const [status, setStatus] = useSearchParam('status', 'all');
  const [agentId, setAgentId] = useSearchParam('agent', '');
  const agents = useAgents().data ?? [];
  const waiting = useLive({
    key: ['pending', 'sessions'],
    on: ['session'],
    fetch: fetchWaitingIds,
  });
  const sessions = usePaged({
    key: ['sessions', 'list', status, agentId],
    on: ['session'],
    keepPrevious: true,
    fetch: (paging) => fetchSessions(status, agentId || undefined, paging),
  });

  const agentOptions = [
    { value: '', label: 'All agents' },
    ...agents.map(({ id, name }) => ({ value: id, label: name })),
  ];
  const newHref = agentId ? `/sessions/new?agent=${encodeURIComponent(agentId)}` : '/sessions/new';

  return (
    <Page
      title="Sessions"
      layout="flush"
      actions={
        <>
          <LinkButton icon={Search} href="/search" shortcut="/">
            Search
          </LinkButton>
          <LinkButton variant="primary" icon={Plus} href={newHref} shortcut="c">
            New session
          </LinkButton>
        </>
      }
      toolbar={
        <>
          <Tabs label="Status" options={STATUS_FILTERS} value={status} onChange={setStatus} />
          <span className="session-filter">
            <Select label="Agent" options={agentOptions} value={agentId} onChange={setAgentId} />
          </span>
        </>
      }
    >
      <PagedTable
        label="Sessions"
        query={sessions}
        href={({ id }) => `/sessions/${id}`}
        actions={(session) => <SessionMenu session={session} />}
        columns={[
          { header: 'Session', cell: titleOf },
          {
            header: 'Status',
            width: 84,
            cell: ({ id, status: own }) => (
              <SessionStatus
                activity={own === 'idle' && waiting.data?.includes(id) ? 'requires_action' : own}
              />
            ),
          },
          { header: 'Agent', width: 160, wideOnly: true, cell: ({ agent }) => agent.name },
          {
            header: 'Tokens',
            width: 64,
            align: 'end',
            wideOnly: true,
            cell: ({ usage }) => formatCount(usage.input_tokens + usage.output_tokens),
          },
          {
            header: 'Active for',
            width: 72,
            align: 'end',
            wideOnly: true,
            cell: ({ stats }) => formatDuration(stats.active_seconds * 1000),
          },
          {
            header: 'Updated',
            width: 90,
            align: 'end',
            wideOnly: true,
            cell: ({ updated_at }) => <Time value={updated_at} />,
          },
        ]}
        empty={
          status === 'all' && !agentId ? (
            <Empty
              icon={MessagesSquare}
              title="No sessions yet"
              action={<LinkButton href={newHref}>Start a session</LinkButton>}
            >
              A session is a conversation with an agent, with a sandbox and files of its own.
            </Empty>
          ) : (
            <Empty
              icon={SearchX}
              title="No session matches"
              action={<LinkButton href="/sessions">Clear the filters</LinkButton>}
            />
          )
        }
      />
    </Page>
  );
}
