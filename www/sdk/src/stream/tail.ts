// The stream of all that happens in a session, which resumes after the last stored event.
import type { Transport } from '../transport.js';
import type { TurnEvent } from '../types.js';
import type { QueryOf } from '../wire.js';
import { follow, type StreamOptions } from './follow.js';
import { isStored, LiveView, type SessionFrame } from './live.js';

const PATH = '/v1/sessions/{session_id}/events/stream';

export interface TailOptions extends StreamOptions {
  /** The `seq` or id of the event to start after; 0 for all. By default, the latest. */
  lastEventId?: number | string | undefined;
  /** Also yield the text of replies as it is written, in the frames that `chat` has. */
  chunks?: boolean | undefined;
  /** Also yield an `event_start` when the model begins to think. */
  thinking?: boolean | undefined;
  /** Also yield what commands print, as `agent.tool_output`. */
  toolOutput?: boolean | undefined;
}

function queryFor({ chunks, thinking, toolOutput }: TailOptions) {
  const previews: QueryOf<typeof PATH>['event_deltas'] = [];
  if (chunks) previews.push('agent.message');
  if (thinking) previews.push('agent.thinking');
  return {
    event_deltas: previews,
    catch_up: previews.length > 0 || undefined,
    tool_output: toolOutput,
  };
}

export function streamTail(
  transport: Transport,
  sessionId: string,
  options: TailOptions,
): AsyncGenerator<TurnEvent, void> {
  const { signal, headers, idleTimeoutMs: timeoutMs } = options;
  const ids = [sessionId];
  const live = new LiveView();
  let cursor = options.lastEventId;
  let ended = false;

  async function readLatest() {
    const { data } = await transport.get('/v1/sessions/{session_id}/events', {
      ids,
      signal,
      headers,
      timeoutMs,
      maxRetries: 0,
      query: { order: 'desc', limit: 1 },
    });
    return data[0];
  }

  return follow<SessionFrame, TurnEvent>(
    transport,
    {
      method: 'get',
      path: PATH,
      async resume() {
        // Without a cursor, a connection that broke before its first event would leave a gap.
        cursor ??= (await readLatest())?.seq ?? 0;
        return { ids, query: { ...queryFor(options), last_event_id: String(cursor) } };
      },
      read(frame) {
        if (!isStored(frame)) return live.read(frame);
        cursor = frame.seq;
        ended = frame.type === 'session.status_terminated' || frame.type === 'session.deleted';
        return options.chunks ? live.read(frame) : [frame];
      },
      async isOver() {
        if (ended) return true;
        const latest = await readLatest();
        return (
          latest?.type === 'session.status_terminated' &&
          (latest.id === cursor || latest.seq <= Number(cursor))
        );
      },
    },
    options,
  );
}
