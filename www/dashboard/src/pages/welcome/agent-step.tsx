import { Radio } from '@base-ui/react/radio';
import { RadioGroup } from '@base-ui/react/radio-group';
import type { Agent, AgentCreateParams } from 'managed-agents/sdk';
import { useState } from 'react';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { useAgents } from '@/api/resources';
import { Badge } from '@/ui/badge';
import { Form, FormActions } from '@/ui/form';
import { Loaded } from '@/ui/states';

const EXISTING_SHOWN = 4;

export function AgentStep({ onDone }: { onDone: (agent: Agent) => void }) {
  const agents = useAgents().data ?? [];
  const templates = useLive({
    key: ['templates', 'all'],
    on: [],
    fetch: () => client.templates.list().all(),
  });
  const [chosenId, choose] = useState<string>();

  const choices = [
    ...agents
      .slice(0, EXISTING_SHOWN)
      .map((agent) => ({ ...agent, isTemplate: false, obtain: () => Promise.resolve(agent) })),
    ...(templates.data ?? []).map((template) => ({
      ...template,
      isTemplate: true,
      obtain: () => client.agents.create(template.agent as AgentCreateParams),
    })),
  ];
  const chosen = choices.find(({ id }) => id === chosenId) ?? choices[0];

  return (
    <Loaded query={templates}>
      {() => (
        <Form onSubmit={async () => chosen && onDone(await chosen.obtain())}>
          <RadioGroup
            className="agent-choices"
            aria-label="Agent"
            value={chosen?.id}
            onValueChange={(id) => choose(id)}
          >
            {choices.map(({ id, name, description, isTemplate }) => (
              <Radio.Root key={id} value={id} render={<div />}>
                <span className="row">
                  <strong className="truncate">{name}</strong>
                  {!isTemplate && <Badge>In this workspace</Badge>}
                </span>
                <span className="muted">{description}</span>
              </Radio.Root>
            ))}
          </RadioGroup>
          <FormActions submit={chosen?.isTemplate ? 'Create agent' : 'Use this agent'} />
        </Form>
      )}
    </Loaded>
  );
}
