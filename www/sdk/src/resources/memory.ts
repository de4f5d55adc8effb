import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type { Deleted, Memory, MemoryListItem, MemoryStore, MemoryVersion } from '../types.js';
import type { BodyOf, QueryOf } from '../wire.js';
import { Resource } from './resource.js';

const STORES = '/v1/memory_stores';
const STORE = '/v1/memory_stores/{memory_store_id}';
const MEMORIES = '/v1/memory_stores/{memory_store_id}/memories';
const MEMORY = '/v1/memory_stores/{memory_store_id}/memories/{memory_id}';
const VERSIONS = '/v1/memory_stores/{memory_store_id}/memory_versions';
const VERSION = '/v1/memory_stores/{memory_store_id}/memory_versions/{memory_version_id}';

export class Memories extends Resource {
  /** By path. Items have their `content` only with `view: 'full'`. */
  list(
    storeId: string,
    query?: QueryOf<typeof MEMORIES>,
    options?: RequestOptions,
  ): PagePromise<MemoryListItem> {
    return this.transport.list(MEMORIES, { ...options, ids: [storeId], query });
  }

  get(storeId: string, id: string, options?: RequestOptions): Promise<Memory> {
    return this.transport.get(MEMORY, { ...options, ids: [storeId, id] });
  }

  create(
    storeId: string,
    body: BodyOf<'post', typeof MEMORIES>,
    options?: RequestOptions,
  ): Promise<Memory> {
    return this.transport.post(MEMORIES, { ...options, ids: [storeId], body });
  }

  update(
    storeId: string,
    id: string,
    body: BodyOf<'post', typeof MEMORY>,
    options?: RequestOptions,
  ): Promise<Memory> {
    return this.transport.post(MEMORY, { ...options, ids: [storeId, id], body });
  }

  delete(
    storeId: string,
    id: string,
    query?: QueryOf<typeof MEMORY, 'delete'>,
    options?: RequestOptions,
  ): Promise<Deleted> {
    return this.transport.delete(MEMORY, { ...options, ids: [storeId, id], query });
  }
}

export class MemoryVersions extends Resource {
  list(
    storeId: string,
    query?: QueryOf<typeof VERSIONS>,
    options?: RequestOptions,
  ): PagePromise<MemoryVersion> {
    return this.transport.list(VERSIONS, { ...options, ids: [storeId], query });
  }

  get(storeId: string, id: string, options?: RequestOptions): Promise<MemoryVersion> {
    return this.transport.get(VERSION, { ...options, ids: [storeId, id] });
  }

  /** Erases its path and content for good. A memory's current version is refused. */
  redact(storeId: string, id: string, options?: RequestOptions): Promise<MemoryVersion> {
    return this.transport.post(
      '/v1/memory_stores/{memory_store_id}/memory_versions/{memory_version_id}/redact',
      { ...options, ids: [storeId, id] },
    );
  }
}

export class MemoryStores extends Resource {
  readonly memories = new Memories(this.transport);
  readonly versions = new MemoryVersions(this.transport);

  list(query?: QueryOf<typeof STORES>, options?: RequestOptions): PagePromise<MemoryStore> {
    return this.transport.list(STORES, { ...options, query });
  }

  get(id: string, options?: RequestOptions): Promise<MemoryStore> {
    return this.transport.get(STORE, { ...options, ids: [id] });
  }

  create(body: BodyOf<'post', typeof STORES>, options?: RequestOptions): Promise<MemoryStore> {
    return this.transport.post(STORES, { ...options, body });
  }

  update(
    id: string,
    body: BodyOf<'post', typeof STORE>,
    options?: RequestOptions,
  ): Promise<MemoryStore> {
    return this.transport.post(STORE, { ...options, ids: [id], body });
  }

  archive(id: string, options?: RequestOptions): Promise<MemoryStore> {
    return this.transport.post('/v1/memory_stores/{memory_store_id}/archive', {
      ...options,
      ids: [id],
    });
  }

  delete(id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete(STORE, { ...options, ids: [id] });
  }
}
