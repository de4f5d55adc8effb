import { Bot } from 'lucide-react';
import type { Agent } from 'managed-agents/sdk';
import { useLocation } from 'wouter';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { useAgents } from '@/api/resources';
import { useDraft } from '@/lib/use-draft';
import { useSearchParam } from '@/lib/use-search-param';
import { LinkButton } from '@/ui/button';
import { DropZone } from '@/ui/drop-zone';
import { FieldRow, SelectField, TextField } from '@/ui/fields';
import { Form, FormActions, useForm } from '@/ui/form';
import { Page } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';
import { useAttachments } from '../files/attachments';
import { FileFields, mountsOf } from '../files/file-fields';
import { StoreFields, useStoreChoice } from '../memory/store-fields';
import { submitOnEnter } from './transcript/submit-on-enter';

const TITLE_CHARACTERS = 80;

const optionsOf = (items: { id: string; name: string }[]) =>
  items.map(({ id, name }) => ({ value: id, label: name }));

function titleFrom(message: string) {
  const line = [...(message.split('\n', 1)[0] ?? '')];
  return line.slice(0, TITLE_CHARACTERS).join('') + (line.length > TITLE_CHARACTERS ? '…' : '');
}

function SessionForm({ agents, first }: { agents: Agent[]; first: Agent }) {
  const [, navigate] = useLocation();
  const [wantedId] = useSearchParam('agent', '');
  const { values, field } = useForm({
    agent: wantedId || first.id,
    environment_id: 'env_default',
    title: '',
  });
  const [message = '', setMessage] = useDraft<string>('new-session');
  const files = useAttachments('new');
  const stores = useStoreChoice();
  const environments = useLive({
    key: ['environments', 'all'],
    on: ['environment'],
    fetch: () => client.environments.list({ limit: 1000 }).all(),
  });

  async function start() {
    const text = message.trim();
    const { id } = await client.sessions.create({
      agent: values.agent,
      environment_id: values.environment_id,
      title: values.title.trim() || titleFrom(text) || undefined,
      resources: [...stores.value, ...mountsOf(files)],
      initial_events: text ? [{ type: 'user.message', content: [{ type: 'text', text }] }] : [],
    });
    setMessage(undefined);
    files.remove(files.ready);
    navigate(`/sessions/${id}`, { replace: true });
  }

  return (
    <Form onSubmit={start}>
      <FieldRow>
        <SelectField
          label="Agent"
          options={optionsOf(agents)}
          hint={agents.find(({ id }) => id === values.agent)?.description}
          {...field('agent')}
        />
        <SelectField
          label="Environment"
          options={optionsOf(environments.data ?? [])}
          {...field('environment_id')}
        />
      </FieldRow>
      <DropZone className="stack" label="Drop to give to the agent" onFiles={files.add}>
        <div onKeyDown={submitOnEnter}>
          <TextField
            label="Message"
            placeholder="What should the agent do?"
            hint="Enter starts the session. Shift and Enter make a new line."
            rows={6}
            autoFocus
            name="message"
            value={message}
            onChange={setMessage}
          />
        </div>
        <FileFields attachments={files} />
      </DropZone>
      <TextField
        label="Title"
        placeholder="By default, the message’s first line"
        {...field('title')}
      />
      <StoreFields {...stores} />
      <FormActions submit="Start session">
        <LinkButton href="/sessions">Cancel</LinkButton>
      </FormActions>
    </Form>
  );
}

export default function NewSession() {
  return (
    <Page title="New session" parent={{ title: 'Sessions', href: '/sessions' }} layout="narrow">
      <Loaded query={useAgents()}>
        {(agents) =>
          agents[0] ? (
            <SessionForm agents={agents} first={agents[0]} />
          ) : (
            <Empty
              icon={Bot}
              title="A session needs an agent"
              action={<LinkButton href="/agents/new">Create an agent</LinkButton>}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
