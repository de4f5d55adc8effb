// Keeps a stream going over any number of connections.
import { ManagedAgentsApiError, ManagedAgentsConnectionError } from '../errors.js';
import { backOff, isPassing } from '../retry.js';
import { mediaTypeOf, type Call, type RequestOptions, type Transport } from '../transport.js';
import type { Method } from '../wire.js';
import { SseParser } from './sse.js';

/** Three of the server's heartbeats. */
const IDLE_TIMEOUT_MS = 45_000;
/** A connection that ends sooner than this does not make the next pause short again. */
const STEADY_MS = 1000;

export type ConnectionState = 'connecting' | 'open' | 'reconnecting' | 'closed';

export interface StreamOptions extends Pick<RequestOptions, 'signal' | 'headers'> {
  /** Told of each change. With `reconnecting` comes the reason. */
  onState?: ((state: ConnectionState, cause?: Error) => void) | undefined;
  /** After this long without even a heartbeat, a connection is taken for dead. */
  idleTimeoutMs?: number | undefined;
  /** How long an outage may last before the stream throws. By default, for ever. */
  reconnectForMs?: number | undefined;
}

/** What is particular to one kind of stream. */
export interface Source<Frame, Event> {
  method: Method;
  path: string;
  /** The request for a connection that goes on from what has been read. */
  resume(): Call | Promise<Call>;
  /** What to yield for a frame. */
  read(frame: Frame): Event[];
  /** Whether a connection that the server ended was the last. */
  isOver(): boolean | Promise<boolean>;
  /** How often to try again if it has never been open. By default, as after an outage. */
  firstRetries?: number;
}

function canReconnectAfter(error: unknown): error is Error {
  return (
    isPassing(error) ||
    error instanceof ManagedAgentsConnectionError ||
    (error instanceof ManagedAgentsApiError && error.status >= 500)
  );
}

async function* connect<Frame, Event>(
  transport: Transport,
  source: Source<Frame, Event>,
  { signal, headers, idleTimeoutMs = IDLE_TIMEOUT_MS }: StreamOptions,
  onOpen: () => void,
): AsyncGenerator<Event, void> {
  const call = await source.resume();
  const { response, exchange } = await transport.open(source.method, source.path, {
    ...call,
    signal,
    timeoutMs: idleTimeoutMs,
    headers: { ...headers, ...call.headers },
  });
  try {
    if (!response.body || mediaTypeOf(response) !== 'text/event-stream')
      throw new TypeError(`${response.url} did not answer with a stream of events.`);
    const reader = response.body.getReader();
    const parser = new SseParser();
    onOpen();
    for (;;) {
      const { value: bytes } = await exchange.wait(reader.read(), idleTimeoutMs);
      if (!bytes) break;
      for (const data of parser.push(bytes)) {
        for (const event of source.read(JSON.parse(data) as Frame)) {
          yield event;
          signal?.throwIfAborted();
        }
      }
    }
  } finally {
    exchange.abort();
  }
  if (!(await source.isOver()))
    throw new ManagedAgentsConnectionError('The server ended the stream before its time.');
}

export async function* follow<Frame, Event>(
  transport: Transport,
  source: Source<Frame, Event>,
  options: StreamOptions,
): AsyncGenerator<Event, void> {
  const { signal, onState, reconnectForMs = Infinity } = options;
  let state: ConnectionState | undefined;
  let retries = source.firstRetries ?? Infinity;
  let failures = 0;
  let changedAt = 0;

  function enter(next: ConnectionState, cause?: Error) {
    if (next === state) return;
    if (state === 'open' && Date.now() - changedAt >= STEADY_MS) failures = 0;
    if (next === 'open') retries = Infinity;
    state = next;
    changedAt = Date.now();
    onState?.(next, cause);
  }

  try {
    enter('connecting');
    for (;;) {
      try {
        yield* connect(transport, source, options, () => enter('open'));
        return;
      } catch (error) {
        if (!canReconnectAfter(error) || retries-- <= 0) throw error;
        enter('reconnecting', error);
        if (Date.now() - changedAt >= reconnectForMs) throw error;
      }
      await backOff(failures++, signal);
    }
  } finally {
    enter('closed');
  }
}
