// Keeps one session's fold up to date: its tail first, then the stream, and meanwhile the rest.
import type { ManagedAgentsClient, SessionEvent } from 'managed-agents/sdk';
import { Fold, type Folded } from './fold';

export interface LogState extends Folded {
  /** How much of what is stored has been read. */
  loaded: 'nothing' | 'tail' | 'all';
  error?: Error;
}

const TAIL_EVENTS = 200;
const PAGE_EVENTS = 1000;
const PAGE_RETRIES = 4;

export class SessionLog {
  readonly #client: ManagedAgentsClient;
  readonly #id: string;
  readonly #listeners = new Set<() => void>();
  #fold = new Fold();
  #state: LogState = { ...this.#fold.snapshot(), loaded: 'nothing' };
  /** The cursor of the next page back, and the pages read so far, newest event first. */
  #earlier: { page: string | null; events: SessionEvent[] } = { page: null, events: [] };
  #isDrawDue = false;

  constructor(client: ManagedAgentsClient, id: string) {
    this.#client = client;
    this.#id = id;
  }

  getState = (): LogState => this.#state;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Follows the session until `signal` aborts. A later call goes on from where this one stopped. */
  async follow(signal: AbortSignal): Promise<void> {
    try {
      if (this.#state.error) this.#publish({ error: undefined });
      if (this.#state.loaded === 'nothing') await this.#readTail(signal);
      await Promise.all([this.#stream(signal), this.#readEarlier(signal)]);
    } catch (error) {
      if (!signal.aborted) this.#publish({ error: error as Error });
    }
  }

  async #readTail(signal: AbortSignal): Promise<void> {
    const query = { order: 'desc', limit: TAIL_EVENTS } as const;
    const { data, next_page } = await this.#client.sessions.events(this.#id, query, { signal });
    for (const event of data.toReversed()) this.#fold.apply(event);
    this.#earlier.page = next_page;
    this.#publish({ loaded: next_page ? 'tail' : 'all' });
  }

  async #readEarlier(signal: AbortSignal): Promise<void> {
    const earlier = this.#earlier;
    if (!earlier.page) return;
    while (earlier.page) {
      const query = { order: 'desc', limit: PAGE_EVENTS, page: earlier.page } as const;
      const options = { signal, maxRetries: PAGE_RETRIES };
      const { data, next_page } = await this.#client.sessions.events(this.#id, query, options);
      signal.throwIfAborted();
      earlier.events.push(...data);
      earlier.page = next_page;
    }
    this.#fold = this.#fold.withEarlier(earlier.events.splice(0).reverse());
    this.#publish({ loaded: 'all' });
  }

  async #stream(signal: AbortSignal): Promise<void> {
    const frames = this.#client.sessions.tail(this.#id, {
      lastEventId: this.#fold.lastSeq,
      chunks: true,
      thinking: true,
      toolOutput: true,
      signal,
    });
    for await (const frame of frames) {
      this.#fold.apply(frame);
      this.#publishSoon();
    }
  }

  /** However fast frames come, the page is drawn once for each of the screen's. */
  #publishSoon(): void {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    requestAnimationFrame(() => {
      this.#isDrawDue = false;
      this.#publish({});
    });
  }

  #publish(change: Partial<LogState>): void {
    this.#state = { ...this.#state, ...this.#fold.snapshot(), ...change };
    for (const listener of this.#listeners) listener();
  }
}
