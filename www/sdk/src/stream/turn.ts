// The stream of one turn. To resume it, the message is sent again under the same idempotency key:
// the server then streams the turn from its log, and what was yielded before is passed over.
import { newIdempotencyKey } from '../retry.js';
import type { RequestOptions, Transport } from '../transport.js';
import type { Content, TurnEvent } from '../types.js';
import { follow, type StreamOptions } from './follow.js';
import { isStored, LiveView, type SessionFrame } from './live.js';

/** The server forgets a key after 24 hours, and would then take the message for a new one. */
const KEY_LIFE_MS = 23 * 60 * 60 * 1000;
const LAST_EVENTS = ['session.status_idle', 'session.status_terminated', 'session.deleted'];

export interface TurnOptions
  extends StreamOptions, Pick<RequestOptions, 'idempotencyKey' | 'maxRetries'> {
  /** Also yield what commands print, as `agent.tool_output`. */
  toolOutput?: boolean | undefined;
}

export function streamTurn(
  transport: Transport,
  sessionId: string,
  content: Content,
  options: TurnOptions,
): AsyncGenerator<TurnEvent, void> {
  const { idempotencyKey = newIdempotencyKey(), toolOutput } = options;
  const body = { content: structuredClone(content), tool_output: toolOutput };
  const live = new LiveView();
  let sentAt: number | undefined;
  let yieldedSeq = 0;
  let atEnd = false;

  return follow<SessionFrame, TurnEvent>(
    transport,
    {
      method: 'post',
      path: '/v1/sessions/{session_id}/messages',
      firstRetries: transport.maxRetries(options),
      resume() {
        sentAt ??= Date.now();
        if (Date.now() - sentAt > KEY_LIFE_MS)
          throw new RangeError(`The turn is too old to resume. Use tail, after ${yieldedSeq}.`);
        atEnd = false;
        return { ids: [sessionId], body, idempotencyKey };
      },
      read(frame) {
        if (!isStored(frame)) return live.read(frame);
        atEnd = LAST_EVENTS.includes(frame.type);
        if (frame.seq <= yieldedSeq) return [];
        yieldedSeq = frame.seq;
        return live.read(frame);
      },
      isOver: () => atEnd,
    },
    options,
  );
}
