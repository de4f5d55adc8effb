import type { Budget } from 'managed-agents/sdk';
import { useAgents, useApiKeys } from '@/api/resources';

const PROJECT = 'project';

/** What a budget can cover. `owner` has the members that say so in a request. */
export function useScopes() {
  const agents = useAgents().data ?? [];
  const keys = useApiKeys().data ?? [];
  return [
    { value: PROJECT, label: 'The whole project', owner: {} },
    ...agents.map(({ id, name }) => ({
      value: id,
      label: `Agent: ${name}`,
      owner: { agent_id: id },
    })),
    ...keys.map(({ id, name }) => ({
      value: id,
      label: `API key: ${name}`,
      owner: { api_key_id: id },
    })),
  ];
}

export const scopeOf = (budget?: Budget) => budget?.agent_id ?? budget?.api_key_id ?? PROJECT;
