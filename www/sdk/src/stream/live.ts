import type { EventOf, SessionEvent, TurnEvent } from '../types.js';
import type { Schemas } from '../wire.js';

export type SessionFrame = Schemas['TurnEvent'] | Schemas['StreamEvent'];

const UNSTORED = { seq: 0, processed_at: null } as const;

export function isStored(frame: SessionFrame): frame is SessionEvent {
  return 'seq' in frame && frame.seq > 0;
}

/**
 * Shows what is live in a session once, though each connection sends it from its beginning.
 *
 * The chunks of a message add up to its text: what no connection brought is taken from the
 * stored event. A reply that fails has an end, but no stored event.
 */
export class LiveView {
  /** The messages and thoughts that need no more frames. */
  readonly #done = new Set<string>();
  /** `received` counts the text that this connection has sent. */
  #message: { id: string; shown: number; received: number } | undefined;
  #output = { id: '', shownBytes: 0 };

  /** What to yield for a frame. A stored event must be given only once. */
  read(frame: SessionFrame): TurnEvent[] {
    switch (frame.type) {
      case 'agent.message_stream_start':
        return this.#begin(frame.message_id);
      case 'agent.message_chunk':
        return this.#add(frame.message_id, frame.delta);
      case 'agent.message_stream_end':
        return []; // it could be lost with a connection, so ours follows the stored events
      case 'event_start':
        if (frame.event.type === 'agent.message') return this.#begin(frame.event.id);
        if (this.#done.has(frame.event.id)) return [];
        this.#done.add(frame.event.id);
        return [frame];
      case 'event_delta':
        return this.#add(frame.event_id, frame.delta.content.text);
      case 'agent.message': {
        const text = frame.content.map((block) => block.text).join('');
        return [...this.#begin(frame.id), ...this.#add(frame.id, text), frame, ...this.#end()];
      }
      case 'span.model_request_end':
        return [frame, ...this.#end()];
      case 'agent.tool_output':
        return this.#addOutput(frame);
      default:
        return [frame];
    }
  }

  #addOutput(frame: EventOf<'agent.tool_output'>): TurnEvent[] {
    const bytes = new TextEncoder().encode(frame.delta);
    const shownBytes = frame.tool_use_id === this.#output.id ? this.#output.shownBytes : 0;
    const repeated = Math.max(shownBytes - frame.offset, 0);
    if (repeated >= bytes.length) return [];
    this.#output = { id: frame.tool_use_id, shownBytes: frame.offset + bytes.length };
    if (!repeated) return [frame];
    const delta = new TextDecoder().decode(bytes.subarray(repeated));
    return [{ ...frame, offset: shownBytes, delta }];
  }

  #begin(id: string): TurnEvent[] {
    if (this.#done.has(id)) return [];
    if (this.#message?.id === id) {
      this.#message.received = 0;
      return [];
    }
    const end = this.#end();
    this.#message = { id, shown: 0, received: 0 };
    return [...end, { type: 'agent.message_stream_start', message_id: id, ...UNSTORED }];
  }

  #add(id: string, text: string): TurnEvent[] {
    const message = this.#message;
    if (message?.id !== id) return [];
    const delta = text.slice(message.shown - message.received);
    message.received += text.length;
    message.shown += delta.length;
    return delta ? [{ type: 'agent.message_chunk', message_id: id, delta, ...UNSTORED }] : [];
  }

  #end(): TurnEvent[] {
    const id = this.#message?.id;
    if (id === undefined) return [];
    this.#done.add(id);
    this.#message = undefined;
    return [{ type: 'agent.message_stream_end', message_id: id, ...UNSTORED }];
  }
}
