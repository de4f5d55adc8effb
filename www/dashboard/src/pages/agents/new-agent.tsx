import type { AgentCreateParams, Template } from 'managed-agents/sdk';
import { Link, useLocation } from 'wouter';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { useDraft } from '@/lib/use-draft';
import { useSearchParam } from '@/lib/use-search-param';
import { Badge } from '@/ui/badge';
import { LinkButton } from '@/ui/button';
import { Page, Section } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { Editor, type Writing } from './editor';
import './agents.css';

function Gallery({ templates }: { templates: Template[] }) {
  return (
    <Section title="Start from a template" description="You can change all of it in the next step.">
      <div className="agent-templates">
        {templates.map(({ id, name, summary, tags }) => (
          <Link key={id} href={`/agents/new?template=${id}`} className="card card-padded">
            <strong>{name}</strong>
            <span className="muted">{summary}</span>
            <span className="row">
              {tags.map((tag) => (
                <Badge key={tag}>{tag}</Badge>
              ))}
            </span>
          </Link>
        ))}
      </div>
    </Section>
  );
}

function Creation({ template }: { template: Template }) {
  const [, navigate] = useLocation();
  const [draft, setDraft] = useDraft<Writing>(template.id);
  const writing = draft ?? { definition: template.agent };

  async function create() {
    const { id } = await client.agents.create(writing.definition as AgentCreateParams);
    setDraft(undefined);
    navigate(`/agents/${id}`, { replace: true });
  }

  return (
    <Editor
      writing={writing}
      onChange={setDraft}
      onDiscard={draft && (() => setDraft(undefined))}
      submit="Create agent"
      onSubmit={create}
    />
  );
}

export default function NewAgent() {
  const [templateId] = useSearchParam('template', '');
  const templates = useLive({
    key: ['templates'],
    on: [],
    fetch: () => client.templates.list().all(),
  });
  const template = templates.data?.find(({ id }) => id === templateId);

  return (
    <Page
      title="New agent"
      parent={{ title: 'Agents', href: '/agents' }}
      layout="narrow"
      actions={template && <LinkButton href="/agents/new">Other templates</LinkButton>}
    >
      <Loaded query={templates}>
        {(all) =>
          template ? (
            <Creation key={template.id} template={template} />
          ) : (
            <Gallery templates={all} />
          )
        }
      </Loaded>
    </Page>
  );
}
