import { client } from '@/api/client';
import { useLive, usePaged } from '@/api/queries';

export const useSession = (id: string) =>
  useLive({ key: ['sessions', id], on: [`session:${id}`], fetch: () => client.sessions.get(id) });

/** The session's turns, newest first. */
export const useTurns = (id: string) =>
  usePaged({
    key: ['runs', id],
    on: [`session:${id}`],
    fetch: (paging) => client.runs.list({ ...paging, session_id: id, kind: 'turn' }),
  });

/** The sessions that have a call waiting, the longest wait first. */
export async function fetchWaitingIds() {
  const calls = await client.pending.list({ limit: 1000 }).all();
  return [...new Set(calls.map((call) => call.session_id))];
}

/** What the model thought at an `agent.thinking` event, which itself holds no text. */
export const useThought = (sessionId: string, id: string) =>
  useLive({
    key: ['thought', id],
    on: [],
    async fetch() {
      for await (const thought of client.sessions.thinking(sessionId, {
        order: 'desc',
        limit: 200,
      }))
        if (thought.id === id) return thought;
      return null;
    },
  });
