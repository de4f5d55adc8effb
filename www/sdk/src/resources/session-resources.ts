import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type { Deleted, SessionResource } from '../types.js';
import type { BodyOf, QueryOf, Schemas } from '../wire.js';
import { Resource } from './resource.js';

const ALL = '/v1/sessions/{session_id}/resources';
const ONE = '/v1/sessions/{session_id}/resources/{resource_id}';

/** What a session has mounted in its sandbox. */
export class SessionResources extends Resource {
  list(
    sessionId: string,
    query?: QueryOf<typeof ALL>,
    options?: RequestOptions,
  ): PagePromise<SessionResource> {
    return this.transport.list(ALL, { ...options, ids: [sessionId], query });
  }

  get(sessionId: string, id: string, options?: RequestOptions): Promise<SessionResource> {
    return this.transport.get(ONE, { ...options, ids: [sessionId, id] });
  }

  /** The session takes its own copy, so the upload may then be deleted. */
  add(
    sessionId: string,
    body: BodyOf<'post', typeof ALL>,
    options?: RequestOptions,
  ): Promise<Schemas['FileResource']> {
    return this.transport.post(ALL, { ...options, ids: [sessionId], body });
  }

  delete(sessionId: string, id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete(ONE, { ...options, ids: [sessionId, id] });
  }
}
