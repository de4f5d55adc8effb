// The spans of the waterfall: each turn, followed by its model requests, tool calls and waits.
import type { EventOf, SessionEvent } from 'managed-agents/sdk';
import type { Call } from './calls';
import { KeyedList } from './keyed-list';

export interface Span {
  /** That of the event which began it, with a suffix if that event begins two. */
  id: string;
  kind: 'turn' | 'model' | 'tool' | 'wait';
  turnId: string;
  label: string;
  start: number;
  end?: number;
  hasFailed?: boolean;
  call?: Call;
  usage?: EventOf<'span.model_request_end'>['model_usage'];
}

export class Trace {
  readonly #spans = new KeyedList<Span>();
  #turnId?: string;
  /** A wait that ends when the session runs again. */
  #pauseId?: string;

  spans(): Span[] {
    return this.#spans.items.slice();
  }

  apply(event: SessionEvent, at: number): void {
    switch (event.type) {
      case 'session.status_running':
        this.#endPause(at);
        return this.#openTurn(at, event.id);
      case 'user.message':
        return this.#nameTurn(event);
      case 'span.model_request_start':
        return this.#put({ id: event.id, kind: 'model', label: event.model, start: at });
      case 'span.model_request_end': {
        const usage = event.usage_unavailable ? undefined : event.model_usage;
        const hasFailed = event.is_error;
        return this.#change(event.model_request_start_id, { end: at, hasFailed, usage });
      }
      case 'session.status_rescheduled':
        return this.#pause(event.id, 'Wait before retrying', at);
      case 'session.status_idle':
        if (event.stop_reason.type === 'requires_action') return;
        if (event.stop_reason.type === 'budget_reached')
          return this.#pause(event.id, 'Wait for a budget', at);
        return this.#closeTurn(at, event.stop_reason.type === 'retries_exhausted');
      case 'session.status_terminated':
        return this.#closeTurn(at, false);
    }
  }

  putCall(call: Call): void {
    const { id, name, askedAt, answeredAt, startedAt, endedAt: end } = call;
    if (askedAt !== undefined) {
      const label = `Approval of ${name}`;
      this.#put({ id: `${id}/wait`, kind: 'wait', label, start: askedAt, end: answeredAt ?? end });
    }
    if (startedAt !== undefined) {
      const hasFailed = call.state === 'failed';
      this.#put({ id, kind: 'tool', label: name, start: startedAt, end, hasFailed, call });
    }
  }

  #put(span: Omit<Span, 'turnId'>): void {
    // The part of the log that has been read may begin in the middle of a turn.
    this.#openTurn(span.start, `${span.id}/turn`);
    this.#spans.put({ ...span, turnId: this.#spans.get(span.id)?.turnId ?? this.#turnId ?? '' });
  }

  #change(id: string | undefined, change: Partial<Span>): void {
    const span = this.#spans.get(id ?? '');
    if (span) this.#spans.put({ ...span, ...change });
  }

  #openTurn(at: number, id: string): void {
    if (this.#turnId) return;
    this.#turnId = id;
    this.#spans.put({ id, kind: 'turn', turnId: id, label: '', start: at });
  }

  #nameTurn({ content, processed_at }: EventOf<'user.message'>): void {
    if (!processed_at || this.#spans.get(this.#turnId ?? '')?.label) return;
    const label = content.find((block) => block.type === 'text')?.text;
    if (label) this.#change(this.#turnId, { label });
  }

  #closeTurn(at: number, hasFailed: boolean): void {
    this.#endPause(at);
    this.#change(this.#turnId, { end: at, hasFailed });
    this.#turnId = undefined;
  }

  #pause(id: string, label: string, at: number): void {
    this.#endPause(at);
    this.#pauseId = id;
    this.#put({ id, kind: 'wait', label, start: at });
  }

  #endPause(at: number): void {
    this.#change(this.#pauseId, { end: at });
    this.#pauseId = undefined;
  }
}
