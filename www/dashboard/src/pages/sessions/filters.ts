import type { Page, Session, SessionStatus } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { fetchWaitingIds } from './queries';

type Paging = { limit: number; page?: string };

export const STATUS_FILTERS: { value: string; label: string; statuses?: SessionStatus[] }[] = [
  { value: 'all', label: 'All' },
  { value: 'running', label: 'Running', statuses: ['running', 'rescheduling'] },
  { value: 'waiting', label: 'Waiting' },
  { value: 'idle', label: 'Idle', statuses: ['idle'] },
  { value: 'archived', label: 'Archived', statuses: ['terminated'] },
];

/** To the list of sessions these are just idle, so they are found through their calls. */
async function fetchWaiting(agentId: string | undefined, { limit, page = '0' }: Paging) {
  const ids = await fetchWaitingIds();
  const data: Session[] = [];
  let next = Number(page);
  while (next < ids.length && data.length < limit) {
    const batch = ids.slice(next, (next += limit));
    const sessions = await Promise.all(batch.map((id) => client.sessions.get(id)));
    data.push(...sessions.filter(({ agent }) => !agentId || agent.id === agentId));
  }
  return { data, next_page: next < ids.length ? String(next) : null } as Page<Session>;
}

export function fetchSessions(filter: string, agentId: string | undefined, paging: Paging) {
  if (filter === 'waiting') return fetchWaiting(agentId, paging);
  return client.sessions.list({
    ...paging,
    agent_id: agentId,
    statuses: STATUS_FILTERS.find(({ value }) => value === filter)?.statuses,
    include_archived: filter === 'archived',
  });
}
