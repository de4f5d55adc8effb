// Follows each tool call from the model's request, through its approval, to its result.
import type { EventOf, SessionEvent, TurnEvent } from 'managed-agents/sdk';
import type { Block } from '@/content/blocks';

export type CallState =
  | 'asking' // for a confirmation
  | 'awaiting' // a client's result
  | 'ready' // behind another call
  | 'running'
  | 'done'
  | 'failed'
  | 'denied'
  | 'replaced' // by a call with other arguments
  | 'abandoned';

export interface Call {
  kind: 'call';
  id: string;
  name: string;
  isCustom: boolean;
  state: CallState;
  input: Record<string, unknown>;
  /** What the model asked for, if an approver changed it. */
  proposedInput?: Record<string, unknown>;
  denyMessage?: string;
  /** The end of what it has printed so far, and the byte offset that comes next. */
  live?: { text: string; end: number };
  result?: readonly Block[];
  askedAt?: number;
  answeredAt?: number;
  startedAt?: number;
  endedAt?: number;
}

type Use = EventOf<'agent.tool_use' | 'agent.custom_tool_use'>;
type Output = Extract<TurnEvent, { type: 'agent.tool_output' }>;

const LIVE_CHARACTERS = 20_000;
/** Neighbouring calls of these run side by side. */
const READERS = new Set(['read', 'glob', 'grep']);
const encoder = new TextEncoder();

function newCall(use: Use, at: number): Call {
  const isCustom = use.type === 'agent.custom_tool_use';
  const call = { kind: 'call', id: use.id, name: use.name, isCustom, input: use.input } as const;
  if (use.evaluated_permission === 'ask') return { ...call, state: 'asking', askedAt: at };
  if (use.evaluated_permission === 'deny') return { ...call, state: 'denied' };
  return allow({ ...call, state: 'ready' }, at);
}

const allow = (call: Call, at: number): Call =>
  call.isCustom ? { ...call, state: 'awaiting', startedAt: at } : { ...call, state: 'ready' };

function confirm(call: Call, answer: EventOf<'user.tool_confirmation'>, at: number): Call {
  const answered = { ...call, answeredAt: at };
  if (answer.result === 'allow') {
    const edit = answer.input && { input: answer.input, proposedInput: call.input };
    return allow({ ...answered, ...edit }, at);
  }
  return answer.input
    ? { ...answered, state: 'replaced', endedAt: at }
    : { ...answered, state: 'denied', denyMessage: answer.deny_message ?? undefined };
}

export class Calls {
  readonly #open = new Map<string, Call>();
  readonly #onChange: (call: Call) => void;

  constructor(onChange: (call: Call) => void) {
    this.#onChange = onChange;
  }

  apply(event: SessionEvent, at: number): void {
    switch (event.type) {
      case 'agent.tool_use':
      case 'agent.custom_tool_use':
        return this.#put(newCall(event, at));
      case 'user.tool_confirmation':
        return this.#change(event.tool_use_id, (call) => confirm(call, event, at));
      case 'agent.tool_result':
        return this.#finish(event.tool_use_id, event, at);
      case 'user.custom_tool_result':
        return this.#finish(event.custom_tool_use_id, event, at);
      case 'span.model_request_end':
      case 'session.status_running':
        return this.#startNext(at);
      case 'session.status_idle':
        if (event.stop_reason.type === 'requires_action') this.#keep(event.stop_reason.event_ids);
        return;
      case 'session.status_terminated':
        for (const call of this.#open.values())
          this.#put({ ...call, state: 'abandoned', live: undefined, endedAt: at });
    }
  }

  /** A piece that does not follow the last comes after a gap or a new connection, and starts over. */
  addOutput({ tool_use_id, offset, delta }: Output): void {
    this.#change(tool_use_id, (call) => {
      const text = (call.live?.end === offset ? call.live.text : '') + delta;
      const end = offset + encoder.encode(delta).length;
      return { ...call, live: { text: text.slice(-LIVE_CHARACTERS), end } };
    });
  }

  #put(call: Call): void {
    if (call.endedAt === undefined) this.#open.set(call.id, call);
    else this.#open.delete(call.id);
    this.#onChange(call);
  }

  /** The call may be in a part of the log that has not been read yet. */
  #change(id: string, change: (call: Call) => Call): void {
    const call = this.#open.get(id);
    if (call) this.#put(change(call));
  }

  #finish(
    id: string,
    { content, is_error }: EventOf<'agent.tool_result' | 'user.custom_tool_result'>,
    at: number,
  ): void {
    const isBuiltIn = this.#open.get(id)?.isCustom === false;
    this.#change(id, (call) => ({
      ...call,
      state: call.state === 'denied' ? 'denied' : is_error ? 'failed' : 'done',
      result: content ?? [],
      live: undefined,
      endedAt: at,
    }));
    if (isBuiltIn) this.#startNext(at);
  }

  /** No event says that a call has started, so this follows the order in which the server runs them. */
  #startNext(at: number): void {
    let previous: Call | undefined;
    for (const call of this.#open.values()) {
      if (call.state === 'asking') return;
      if (call.state !== 'ready' && call.state !== 'running') continue;
      if (previous && !(READERS.has(previous.name) && READERS.has(call.name))) return;
      if (call.state === 'ready') this.#put({ ...call, state: 'running', startedAt: at });
      previous = call;
    }
  }

  /** A call that the session no longer waits for has lost its permission. */
  #keep(waitingIds: readonly string[]): void {
    for (const call of this.#open.values())
      if (call.state === 'asking' && !waitingIds.includes(call.id))
        this.#put({ ...call, state: 'denied' });
  }
}
