import { Bot, Plus } from 'lucide-react';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { useSearchParam } from '@/lib/use-search-param';
import { Badge } from '@/ui/badge';
import { LinkButton } from '@/ui/button';
import { Page } from '@/ui/page';
import { Empty } from '@/ui/states';
import { PagedTable } from '@/ui/table';
import { Tabs } from '@/ui/tabs';
import { Time } from '@/ui/time';
import AgentMenu from './menu';

const SCOPES = [
  { value: 'active', label: 'Active' },
  { value: 'all', label: 'With archived' },
];

export default function Agents() {
  const [scope, setScope] = useSearchParam('show', 'active');
  const agents = usePaged({
    key: ['agents', 'list', scope],
    on: ['agent'],
    keepPrevious: true,
    fetch: (paging) => client.agents.list({ ...paging, include_archived: scope === 'all' }),
  });

  return (
    <Page
      title="Agents"
      layout="flush"
      actions={
        <LinkButton variant="primary" icon={Plus} href="/agents/new" shortcut="c">
          New agent
        </LinkButton>
      }
      toolbar={<Tabs label="Show" options={SCOPES} value={scope} onChange={setScope} />}
    >
      <PagedTable
        label="Agents"
        query={agents}
        href={({ id }) => `/agents/${id}`}
        actions={(agent) => <AgentMenu agent={agent} />}
        columns={[
          {
            header: 'Agent',
            width: 170,
            cell: ({ name, archived_at }) => (
              <span className="row">
                <span className="truncate">{name}</span>
                {archived_at && <Badge>Archived</Badge>}
              </span>
            ),
          },
          { header: 'Description', cell: ({ description }) => description },
          {
            header: 'Model',
            width: 150,
            wideOnly: true,
            cell: ({ model }) => <code>{model.id}</code>,
          },
          {
            header: 'Version',
            width: 52,
            align: 'end',
            wideOnly: true,
            cell: ({ version }) => version,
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
          <Empty
            icon={Bot}
            title="No agents"
            action={<LinkButton href="/agents/new">Choose a template</LinkButton>}
          >
            An agent is a model, its instructions and the tools that it may use.
          </Empty>
        }
      />
    </Page>
  );
}
