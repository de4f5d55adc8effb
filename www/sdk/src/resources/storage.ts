import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type { CheckReport, Deleted, StorageConnection } from '../types.js';
import type { BodyOf, QueryOf } from '../wire.js';
import { Resource } from './resource.js';

const ALL = '/v1/x/storage-connections';
const ONE = '/v1/x/storage-connections/{connection_id}';

/** Connections to S3 buckets. The settings' `storage.artifacts` chooses one. */
export class StorageConnections extends Resource {
  list(query?: QueryOf<typeof ALL>, options?: RequestOptions): PagePromise<StorageConnection> {
    return this.transport.list(ALL, { ...options, query });
  }

  get(id: string, options?: RequestOptions): Promise<StorageConnection> {
    return this.transport.get(ONE, { ...options, ids: [id] });
  }

  create(body: BodyOf<'post', typeof ALL>, options?: RequestOptions): Promise<StorageConnection> {
    return this.transport.post(ALL, { ...options, body });
  }

  /** Replaces its key. */
  update(
    id: string,
    body: BodyOf<'post', typeof ONE>,
    options?: RequestOptions,
  ): Promise<StorageConnection> {
    return this.transport.post(ONE, { ...options, ids: [id], body });
  }

  delete(id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete(ONE, { ...options, ids: [id] });
  }

  /** Writes, reads and deletes a small object. */
  test(id: string, options?: RequestOptions): Promise<CheckReport> {
    return this.transport.post('/v1/x/storage-connections/{connection_id}/test', {
      ...options,
      ids: [id],
    });
  }
}
