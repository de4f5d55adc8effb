import { Search as SearchIcon, SearchX } from 'lucide-react';
import type { SearchResult } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { useAgents } from '@/api/resources';
import { useSearchParam } from '@/lib/use-search-param';
import { Page } from '@/ui/page';
import { SearchInput } from '@/ui/search-input';
import { Select } from '@/ui/select';
import { Empty } from '@/ui/states';
import { PagedTable, type Column } from '@/ui/table';
import { Time } from '@/ui/time';
import { titleOf } from '../sessions/title';
import './search.css';

const SOURCES = { 'user.message': 'User', 'agent.message': 'Agent', title: 'Title' };

const Match = ({ session_id, session_title, source, snippet }: SearchResult) => (
  <span className="search-match">
    <span className="truncate">
      {titleOf({ id: session_id, title: session_title })}{' '}
      <span className="muted">· {SOURCES[source]}</span>
    </span>
    <span className="search-snippet">
      {snippet.map(({ text, is_match }, index) =>
        is_match ? <mark key={index}>{text}</mark> : text,
      )}
    </span>
  </span>
);

const COLUMNS: Column<SearchResult>[] = [
  { header: 'Match', cell: Match },
  {
    header: 'When',
    width: 90,
    align: 'end',
    wideOnly: true,
    cell: ({ created_at }) => <Time value={created_at} />,
  },
];

const hrefOf = ({ session_id, event_id }: SearchResult) =>
  `/sessions/${session_id}${event_id ? `?event=${event_id}` : ''}`;

export default function Search() {
  const [typed, setTyped] = useSearchParam('q', '');
  const [agentId, setAgentId] = useSearchParam('agent', '');
  const agents = useAgents().data ?? [];
  const q = typed.trim();
  const results = usePaged({
    key: ['search', q, agentId],
    on: [],
    enabled: Boolean(q),
    keepPrevious: true,
    fetch: (paging) => client.sessions.search({ q, agent_id: agentId || undefined, ...paging }),
  });
  const agentOptions = [
    { value: '', label: 'All agents' },
    ...agents.map(({ id, name }) => ({ value: id, label: name })),
  ];
  const hint = 'Every word has to occur. Put a "phrase in quotes", and a * after a word’s start.';

  return (
    <Page
      title="Search"
      parent={{ title: 'Sessions', href: '/sessions' }}
      layout="flush"
      toolbar={
        <>
          <SearchInput autoFocus label="Search sessions" value={typed} onChange={setTyped} />
          <span className="row push">
            <Select label="Agent" options={agentOptions} value={agentId} onChange={setAgentId} />
          </span>
        </>
      }
    >
      {q ? (
        <PagedTable
          label="Results"
          query={results}
          columns={COLUMNS}
          href={hrefOf}
          empty={
            <Empty icon={SearchX} title="Nothing matches">
              {hint}
            </Empty>
          }
        />
      ) : (
        <Empty icon={SearchIcon} title="Search messages and titles">
          {hint}
        </Empty>
      )}
    </Page>
  );
}
