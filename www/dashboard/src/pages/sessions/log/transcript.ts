// The rows of the Transcript: what is in the log, then what is being written, then what is queued.
import type { EventOf, SessionEvent, TurnEvent } from 'managed-agents/sdk';
import type { Block } from '@/content/blocks';
import type { Call } from './calls';
import { KeyedList } from './keyed-list';

export interface Message {
  kind: 'message';
  id: string;
  role: 'user' | 'agent' | 'system';
  state: 'stored' | 'streaming' | 'queued';
  content: readonly Block[];
  at?: number;
}

export interface Thought {
  kind: 'thought';
  id: string;
  isStreaming: boolean;
}

export interface Fault {
  kind: 'fault';
  id: string;
  type: string;
  message: string;
  isRetried: boolean;
}

export interface Notice {
  kind: 'notice';
  id: string;
  text: string;
}

export type Row = Message | Thought | Call | Fault | Notice;

const STOP_NOTICES: Partial<Record<string, string>> = {
  budget_reached: 'Paused: a budget is used up. The turn goes on when it is raised or renewed.',
  refusal: 'The provider stopped this reply as a refusal.',
};

const EVENT_NOTICES: Partial<Record<SessionEvent['type'], string>> = {
  'user.interrupt': 'Interrupted',
  'agent.thread_context_compacted': 'Earlier messages were summarised to fit the model’s window',
  'session.status_terminated': 'Archived',
};

const ROLES = {
  'user.message': 'user',
  'agent.message': 'agent',
  'system.message': 'system',
} as const;

export class Transcript {
  readonly #stored = new KeyedList<Row>();
  /** Each has the id that its event will have, so its row stays in place when that comes. */
  readonly #drafts = new Map<string, Row>();
  readonly #queued = new Map<string, Row>();
  #draftText = '';

  rows(): Row[] {
    return this.#stored.items.concat([...this.#drafts.values()], [...this.#queued.values()]);
  }

  put(row: Row): void {
    this.#drafts.delete(row.id);
    this.#queued.delete(row.id);
    this.#stored.put(row);
  }

  apply(event: SessionEvent, at: number): void {
    const { id } = event;
    switch (event.type) {
      case 'user.message':
      case 'agent.message':
      case 'system.message':
        return this.#addMessage(event, at);
      case 'agent.thinking':
        return this.put({ kind: 'thought', id, isStreaming: false });
      case 'session.error': {
        const { type, message, retry_status } = event.error;
        const isRetried = retry_status.type === 'retrying';
        return this.put({ kind: 'fault', id, type, message, isRetried });
      }
      case 'span.model_request_end':
        return this.#drafts.clear();
      case 'session.status_idle':
        return this.#addNotice(id, STOP_NOTICES[event.stop_reason.type]);
      default:
        return this.#addNotice(id, EVENT_NOTICES[event.type]);
    }
  }

  preview(frame: TurnEvent): void {
    if (frame.type === 'event_start' && frame.event.type === 'agent.thinking') {
      this.#draft({ kind: 'thought', id: frame.event.id, isStreaming: true });
    } else if (frame.type === 'agent.message_stream_start') {
      this.#draftText = '';
    } else if (frame.type === 'agent.message_chunk') {
      this.#draftText += frame.delta;
      const content = [{ type: 'text', text: this.#draftText } as const];
      const id = frame.message_id;
      this.#draft({ kind: 'message', id, role: 'agent', state: 'streaming', content });
    }
  }

  #draft(row: Row): void {
    if (!this.#stored.get(row.id)) this.#drafts.set(row.id, row);
  }

  #addMessage(event: EventOf<keyof typeof ROLES>, at: number): void {
    const { id, content } = event;
    const message = { kind: 'message', id, role: ROLES[event.type], content } as const;
    if (event.processed_at) this.put({ ...message, state: 'stored', at });
    else this.#queued.set(id, { ...message, state: 'queued' });
  }

  #addNotice(id: string, text: string | undefined): void {
    if (text) this.put({ kind: 'notice', id, text });
  }
}
