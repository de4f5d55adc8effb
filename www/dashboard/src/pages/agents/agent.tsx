import { Play } from 'lucide-react';
import type { Agent } from 'managed-agents/sdk';
import { useLocation, useParams } from 'wouter';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { lazy } from '@/app/lazy';
import { Badge } from '@/ui/badge';
import { LinkButton } from '@/ui/button';
import { Id } from '@/ui/copy';
import { Page, Section } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { Tabs } from '@/ui/tabs';
import { Policies } from './policies';
import { Revision } from './revision';

const AgentMenu = lazy(() => import('./menu'), null);
const Archived = lazy(() => import('./archived'));
const Versions = lazy(() => import('./versions'));

const Latest = ({ agent }: { agent: Agent }) =>
  agent.archived_at ? <Archived agent={agent} /> : <Revision agent={agent} />;

function Tools({ agent: { id, version } }: { agent: Agent }) {
  const tools = useLive({
    key: ['agents', id, 'tools', version],
    on: [],
    fetch: () => client.agents.tools(id, { version }),
  });
  return (
    <Section
      title="Effective policies"
      description={`What the server does when version ${version} calls each tool, with all defaults applied.`}
    >
      <Loaded query={tools}>{({ data }) => <Policies tools={data} />}</Loaded>
    </Section>
  );
}

const VIEWS = [
  { value: 'definition', label: 'Definition', View: Latest },
  { value: 'tools', label: 'Tools', View: Tools },
  { value: 'versions', label: 'Versions', View: Versions },
] as const;

export default function AgentPage() {
  const [, navigate] = useLocation();
  const { id, view } = useParams<{ id: string; view?: string }>();
  const query = useLive({ key: ['agents', id], on: ['agent'], fetch: () => client.agents.get(id) });
  const agent = query.data;
  const { value, View } = VIEWS.find((candidate) => candidate.value === view) ?? VIEWS[0];

  return (
    <Page
      title={agent?.name ?? 'Agent'}
      parent={{ title: 'Agents', href: '/agents' }}
      layout="narrow"
      status={agent && <Badge>{agent.archived_at ? 'Archived' : `Version ${agent.version}`}</Badge>}
      actions={
        agent && (
          <>
            {!agent.archived_at && (
              <LinkButton icon={Play} href={`/sessions/new?agent=${id}`}>
                Start a session
              </LinkButton>
            )}
            <AgentMenu agent={agent} />
          </>
        )
      }
      toolbar={
        agent && (
          <>
            <Tabs
              label="View"
              options={VIEWS}
              value={value}
              onChange={(next) => navigate(`/agents/${id}/${next}`)}
            />
            <span className="push muted wide-only">
              <Id value={id} />
            </span>
          </>
        )
      }
    >
      <Loaded query={query}>{(loaded) => <View key={id} agent={loaded} />}</Loaded>
    </Page>
  );
}
