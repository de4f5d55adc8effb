import { ManagedAgentsApiError } from '../errors.js';
import type { PagePromise } from '../page.js';
import { streamTail, type TailOptions } from '../stream/tail.js';
import { streamTurn, type TurnOptions } from '../stream/turn.js';
import type { RequestOptions } from '../transport.js';
import type {
  Content,
  Deleted,
  FileMetadata,
  InputEvent,
  ResultBlock,
  SearchResult,
  SentEvents,
  Session,
  SessionCreateParams,
  SessionEvent,
  Thinking,
  Thread,
  TurnEvent,
} from '../types.js';
import type { BodyOf, QueryOf } from '../wire.js';
import { Files } from './files.js';
import { Resource } from './resource.js';
import { SessionResources } from './session-resources.js';

export type SessionQuery = QueryOf<'/v1/sessions'> & { agentId?: string | undefined };
export type EventQuery = QueryOf<'/v1/sessions/{session_id}/events'> & {
  afterId?: string | undefined;
};

export class Sessions extends Resource {
  readonly resources = new SessionResources(this.transport);
  readonly #files = new Files(this.transport);

  list({ agentId, ...query }: SessionQuery = {}, options?: RequestOptions): PagePromise<Session> {
    return this.transport.list('/v1/sessions', {
      ...options,
      query: { agent_id: agentId, ...query },
    });
  }

  /** Finds messages and titles, newest first. */
  search(query: QueryOf<'/v1/x/search'>, options?: RequestOptions): PagePromise<SearchResult> {
    return this.transport.list('/v1/x/search', { ...options, query });
  }

  get(id: string, options?: RequestOptions): Promise<Session> {
    return this.transport.get('/v1/sessions/{session_id}', { ...options, ids: [id] });
  }

  create(body: SessionCreateParams, options?: RequestOptions): Promise<Session> {
    return this.transport.post('/v1/sessions', { ...options, body });
  }

  update(
    id: string,
    body: BodyOf<'post', '/v1/sessions/{session_id}'>,
    options?: RequestOptions,
  ): Promise<Session> {
    return this.transport.post('/v1/sessions/{session_id}', { ...options, ids: [id], body });
  }

  /** A new session with this one's history and workspace, as one of its turns left them. */
  fork(
    id: string,
    body: BodyOf<'post', '/v1/sessions/{session_id}/fork'> = {},
    options?: RequestOptions,
  ): Promise<Session> {
    return this.transport.post('/v1/sessions/{session_id}/fork', { ...options, ids: [id], body });
  }

  /** Ends its turn and its processes. A later message resumes it. */
  stop(id: string, options?: RequestOptions): Promise<Session> {
    return this.transport.post('/v1/sessions/{session_id}/stop', { ...options, ids: [id] });
  }

  /** Ends it for good, and keeps its history. */
  archive(id: string, options?: RequestOptions): Promise<Session> {
    return this.transport.post('/v1/sessions/{session_id}/archive', { ...options, ids: [id] });
  }

  delete(id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete('/v1/sessions/{session_id}', { ...options, ids: [id] });
  }

  events(
    id: string,
    { afterId, ...query }: EventQuery = {},
    options?: RequestOptions,
  ): PagePromise<SessionEvent> {
    return this.transport.list('/v1/sessions/{session_id}/events', {
      ...options,
      ids: [id],
      query: { after_id: afterId, ...query },
    });
  }

  thinking(
    id: string,
    query?: QueryOf<'/v1/sessions/{session_id}/thinking'>,
    options?: RequestOptions,
  ): PagePromise<Thinking> {
    return this.transport.list('/v1/sessions/{session_id}/thinking', {
      ...options,
      ids: [id],
      query,
    });
  }

  threads(
    id: string,
    query?: QueryOf<'/v1/sessions/{session_id}/threads'>,
    options?: RequestOptions,
  ): PagePromise<Thread> {
    return this.transport.list('/v1/sessions/{session_id}/threads', {
      ...options,
      ids: [id],
      query,
    });
  }

  thread(id: string, threadId: string, options?: RequestOptions): Promise<Thread> {
    return this.transport.get('/v1/sessions/{session_id}/threads/{thread_id}', {
      ...options,
      ids: [id, threadId],
    });
  }

  threadEvents(
    id: string,
    threadId: string,
    query?: QueryOf<'/v1/sessions/{session_id}/threads/{thread_id}/events'>,
    options?: RequestOptions,
  ): PagePromise<SessionEvent> {
    return this.transport.list('/v1/sessions/{session_id}/threads/{thread_id}/events', {
      ...options,
      ids: [id, threadId],
      query,
    });
  }

  /** What the agent has written to /mnt/session/outputs. */
  artifacts(id: string, options?: RequestOptions): PagePromise<FileMetadata> {
    return this.#files.list({ scope_id: id }, options);
  }

  async artifactText(id: string, fileId: string, options?: RequestOptions): Promise<string> {
    const { data } = await this.#files.list({ scope_id: id, ids: [fileId] }, options);
    if (data.length) return this.#files.text(fileId, options);
    const error = { type: 'not_found', message: `The session ${id} has no file ${fileId}.` };
    throw new ManagedAgentsApiError(404, JSON.stringify({ type: 'error', error }));
  }

  sendEvents(id: string, events: InputEvent[], options?: RequestOptions): Promise<SentEvents> {
    return this.transport.post('/v1/sessions/{session_id}/events', {
      ...options,
      ids: [id],
      body: { events },
    });
  }

  sendEvent(id: string, event: InputEvent, options?: RequestOptions): Promise<SentEvents> {
    return this.sendEvents(id, [event], options);
  }

  /** Resolves once the message is stored, without waiting for the turn. */
  sendMessage(id: string, content: Content, options?: RequestOptions): Promise<SentEvents> {
    return this.sendEvent(id, { type: 'user.message', content }, options);
  }

  interrupt(id: string, options?: RequestOptions): Promise<SentEvents> {
    return this.sendEvent(id, { type: 'user.interrupt' }, options);
  }

  /** With `input`, the call runs with those arguments in place of the model's. */
  approveTool(
    id: string,
    toolUseId: string,
    input?: Record<string, unknown>,
    options?: RequestOptions,
  ): Promise<SentEvents> {
    return this.sendEvent(
      id,
      {
        type: 'user.tool_confirmation',
        tool_use_id: toolUseId,
        result: 'allow',
        input: input ?? null,
      },
      options,
    );
  }

  denyTool(
    id: string,
    toolUseId: string,
    message?: string,
    options?: RequestOptions,
  ): Promise<SentEvents> {
    return this.sendEvent(
      id,
      {
        type: 'user.tool_confirmation',
        tool_use_id: toolUseId,
        result: 'deny',
        deny_message: message ?? null,
      },
      options,
    );
  }

  customToolResult(
    id: string,
    useId: string,
    content: string | ResultBlock[],
    { isError = false, ...options }: RequestOptions & { isError?: boolean | undefined } = {},
  ): Promise<SentEvents> {
    return this.sendEvent(
      id,
      { type: 'user.custom_tool_result', custom_tool_use_id: useId, content, is_error: isError },
      options,
    );
  }

  /**
   * Sends a message once iteration starts, and yields its turn until the session is idle, waits
   * for an answer or has ended. Leaving the loop does not stop the turn: `interrupt` does.
   */
  chat(id: string, content: Content, options: TurnOptions = {}): AsyncGenerator<TurnEvent, void> {
    return streamTurn(this.transport, id, content, options);
  }

  /** As `chat`; or, with `stream: false`, as `sendMessage`. */
  message(
    id: string,
    content: Content,
    options?: TurnOptions & { stream?: true },
  ): AsyncGenerator<TurnEvent, void>;
  message(
    id: string,
    content: Content,
    options: RequestOptions & { stream: false },
  ): Promise<SentEvents>;
  message(id: string, content: Content, options?: TurnOptions & { stream?: boolean }) {
    return options?.stream === false
      ? this.sendMessage(id, content, options)
      : this.chat(id, content, options);
  }

  /** Yields all that happens in the session, until it is archived or deleted. */
  tail(id: string, options: TailOptions = {}): AsyncGenerator<TurnEvent, void> {
    return streamTail(this.transport, id, options);
  }
}
