// Turns a session's stream into what its pages show, one frame at a time. However the stream is
// cut, repeated or resumed, the same log gives the same result.
import type { SessionEvent, TurnEvent } from 'managed-agents/sdk';
import { Calls } from './calls';
import { type Span, Trace } from './trace';
import { type Row, Transcript } from './transcript';

/** As the change stream names it: `requires_action` is an idle session whose calls wait. */
export type Activity = 'idle' | 'requires_action' | 'running' | 'rescheduling' | 'terminated';

export interface Folded {
  events: readonly SessionEvent[];
  rows: readonly Row[];
  spans: readonly Span[];
  /** Undefined until the log has said. */
  activity?: Activity;
}

const isStored = (frame: TurnEvent): frame is SessionEvent => 'seq' in frame && !!frame.seq;

function activityAfter(event: SessionEvent): Activity | undefined {
  switch (event.type) {
    case 'session.status_running':
    case 'span.model_request_start':
      return 'running';
    case 'session.status_rescheduled':
      return 'rescheduling';
    case 'session.status_idle':
      return event.stop_reason.type === 'requires_action' ? 'requires_action' : 'idle';
    case 'session.status_terminated':
      return 'terminated';
    default:
      return undefined;
  }
}

export class Fold {
  readonly #events: SessionEvent[] = [];
  readonly #transcript = new Transcript();
  readonly #trace = new Trace();
  readonly #calls = new Calls((call) => {
    this.#transcript.put(call);
    this.#trace.putCall(call);
  });
  /** Those of the latest step, which `withEarlier` replays. */
  #previews: TurnEvent[] = [];
  #activity?: Activity;

  get lastSeq(): number {
    return this.#events.at(-1)?.seq ?? 0;
  }

  apply(frame: TurnEvent): void {
    if (!isStored(frame)) this.#preview(frame);
    else if (frame.seq > this.lastSeq) this.#store(frame);
  }

  /** A fold of the same frames, after `earlier`, which are in order. */
  withEarlier(earlier: readonly SessionEvent[]): Fold {
    if (!earlier.length) return this;
    const fold = new Fold();
    for (const frames of [earlier, this.#events, this.#previews])
      for (const frame of frames) fold.apply(frame);
    return fold;
  }

  snapshot(): Folded {
    return {
      events: this.#events.slice(),
      rows: this.#transcript.rows(),
      spans: this.#trace.spans(),
      activity: this.#activity,
    };
  }

  #preview(frame: TurnEvent): void {
    if (this.#events[0]?.seq !== 1) this.#previews.push(frame);
    if (frame.type === 'agent.tool_output') this.#calls.addOutput(frame);
    else this.#transcript.preview(frame);
  }

  #store(event: SessionEvent): void {
    const at = Date.parse(event.processed_at ?? '');
    this.#events.push(event);
    this.#transcript.apply(event, at);
    this.#calls.apply(event, at);
    this.#trace.apply(event, at);
    this.#activity = activityAfter(event) ?? this.#activity;
    if (event.type === 'span.model_request_end') this.#previews = [];
  }
}
