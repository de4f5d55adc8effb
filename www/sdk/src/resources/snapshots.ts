import type { DownloadOptions } from '../download.js';
import type { PagePromise } from '../page.js';
import { backOff } from '../retry.js';
import type { RequestOptions } from '../transport.js';
import type { Snapshot, SnapshotEntry } from '../types.js';
import type { BodyOf, QueryOf } from '../wire.js';
import { Resource } from './resource.js';

/** An id, a generation, or 'latest'. */
export type SnapshotName = string | number;

export class Snapshots extends Resource {
  list(
    sessionId: string,
    query?: QueryOf<'/v1/sessions/{session_id}/snapshots'>,
    options?: RequestOptions,
  ): PagePromise<Snapshot> {
    return this.transport.list('/v1/sessions/{session_id}/snapshots', {
      ...options,
      ids: [sessionId],
      query,
    });
  }

  get(sessionId: string, name: SnapshotName, options?: RequestOptions): Promise<Snapshot> {
    return this.transport.get('/v1/sessions/{session_id}/snapshots/{snapshot}', {
      ...options,
      ids: [sessionId, `${name}`],
    });
  }

  /** Resolves once it is no longer pending, also if it has failed: read its `status`. */
  async wait(sessionId: string, name: SnapshotName, options?: RequestOptions): Promise<Snapshot> {
    let snapshot = await this.get(sessionId, name, options);
    while (snapshot.status === 'pending') {
      await backOff(0, options?.signal);
      snapshot = await this.get(sessionId, snapshot.id, options);
    }
    return snapshot;
  }

  /** One directory, in no particular order. */
  files(
    sessionId: string,
    name: SnapshotName,
    query?: QueryOf<'/v1/sessions/{session_id}/snapshots/{snapshot}/files'>,
    options?: RequestOptions,
  ): PagePromise<SnapshotEntry> {
    return this.transport.list('/v1/sessions/{session_id}/snapshots/{snapshot}/files', {
      ...options,
      ids: [sessionId, `${name}`],
      query,
    });
  }

  /** Resolves when the bytes begin to come. Read its `body` as a stream, or cancel it. */
  download(
    sessionId: string,
    name: SnapshotName,
    path: string,
    options?: DownloadOptions,
  ): Promise<Response> {
    return this.transport.download('/v1/sessions/{session_id}/snapshots/{snapshot}/content', {
      ...options,
      ids: [sessionId, `${name}`],
      query: { path },
    });
  }

  /** Resolves with the new generation, which is pending. */
  create(
    sessionId: string,
    body: BodyOf<'post', '/v1/sessions/{session_id}/snapshots'> = {},
    options?: RequestOptions,
  ): Promise<Snapshot> {
    return this.transport.post('/v1/sessions/{session_id}/snapshots', {
      ...options,
      ids: [sessionId],
      body,
    });
  }

  /** Resolves with the new generation, which is pending. The session's tools wait for it. */
  restore(
    sessionId: string,
    name: SnapshotName,
    body: BodyOf<'post', '/v1/sessions/{session_id}/snapshots/{snapshot}/restore'> = {},
    options?: RequestOptions,
  ): Promise<Snapshot> {
    return this.transport.post('/v1/sessions/{session_id}/snapshots/{snapshot}/restore', {
      ...options,
      ids: [sessionId, `${name}`],
      body,
    });
  }
}
