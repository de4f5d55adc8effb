import type { AgentCreateParams } from 'managed-agents/sdk';
import { useEffect, useState } from 'react';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import type { Definition } from './definition';

const PAUSE_MS = 250;

/** The server's verdict on a definition, asked for whenever typing pauses. */
export function useValidation(definition: Definition) {
  const json = JSON.stringify(definition);
  const [settled, setSettled] = useState(json);

  useEffect(() => {
    const timer = setTimeout(() => setSettled(json), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [json]);

  return useLive({
    key: ['agents', 'validation', settled],
    on: [],
    keepPrevious: true,
    fetch: () => client.agents.validate(JSON.parse(settled) as AgentCreateParams),
  }).data;
}
