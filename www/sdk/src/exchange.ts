import { ManagedAgentsConnectionError } from './errors.js';

/** setTimeout takes anything longer, Infinity included, to mean no time at all. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One request and its response, which the caller's signal or a time limit can cut short. */
export class Exchange {
  readonly #controller = new AbortController();
  readonly #server: string;
  readonly #outer: AbortSignal | undefined;

  /** Must be followed by `release` or `abort`. */
  constructor(server: string, outer: AbortSignal | undefined) {
    outer?.throwIfAborted();
    outer?.addEventListener('abort', this.abort);
    this.#server = server;
    this.#outer = outer;
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Awaits work on the network that was given `signal`, and names the reason if it fails. */
  async wait<T>(work: Promise<T>, limitMs: number): Promise<T> {
    const timer = setTimeout(this.abort, Math.min(limitMs, LONGEST_TIMER_MS));
    try {
      return await work;
    } catch (cause) {
      this.#outer?.throwIfAborted();
      const timedOut = this.signal.aborted;
      const problem = timedOut ? `was silent for ${limitMs} ms` : 'could not be reached';
      throw new ManagedAgentsConnectionError(`The server at ${this.#server} ${problem}.`, {
        cause,
        timedOut,
      });
    } finally {
      clearTimeout(timer);
    }
  }

  /** For a response that has been read to its end. */
  release(): void {
    this.#outer?.removeEventListener('abort', this.abort);
  }

  readonly abort = (): void => {
    this.release();
    this.#controller.abort();
  };
}
