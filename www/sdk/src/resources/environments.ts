import { ManagedAgentsApiError } from '../errors.js';
import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type {
  Deleted,
  Environment,
  EnvironmentCreateParams,
  WithSecret,
  WorkerKey,
} from '../types.js';
import type { BodyOf, QueryOf } from '../wire.js';
import { Resource } from './resource.js';

export class Environments extends Resource {
  list(query?: QueryOf<'/v1/environments'>, options?: RequestOptions): PagePromise<Environment> {
    return this.transport.list('/v1/environments', { ...options, query });
  }

  /** An archived environment is not found, unless `includeArchived` is set. */
  async get(
    id: string,
    { includeArchived, ...options }: RequestOptions & { includeArchived?: boolean } = {},
  ): Promise<Environment> {
    const environment = await this.transport.get('/v1/environments/{environment_id}', {
      ...options,
      ids: [id],
    });
    if (includeArchived || !environment.archived_at) return environment;
    const error = {
      type: 'not_found',
      code: 'environment_archived',
      message: `The environment ${id} is archived.`,
    };
    throw new ManagedAgentsApiError(404, JSON.stringify({ type: 'error', error }));
  }

  create(body: EnvironmentCreateParams, options?: RequestOptions): Promise<Environment> {
    return this.transport.post('/v1/environments', { ...options, body });
  }

  update(
    id: string,
    body: BodyOf<'post', '/v1/environments/{environment_id}'>,
    options?: RequestOptions,
  ): Promise<Environment> {
    return this.transport.post('/v1/environments/{environment_id}', {
      ...options,
      ids: [id],
      body,
    });
  }

  archive(id: string, options?: RequestOptions): Promise<Environment> {
    return this.transport.post('/v1/environments/{environment_id}/archive', {
      ...options,
      ids: [id],
    });
  }

  delete(id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete('/v1/environments/{environment_id}', { ...options, ids: [id] });
  }

  workerKeys(
    id: string,
    query?: QueryOf<'/v1/environments/{environment_id}/worker-keys'>,
    options?: RequestOptions,
  ): PagePromise<WorkerKey> {
    return this.transport.list('/v1/environments/{environment_id}/worker-keys', {
      ...options,
      ids: [id],
      query,
    });
  }

  /** It is not retried, since a repeated answer would lack the secret. */
  createWorkerKey(
    id: string,
    body: BodyOf<'post', '/v1/environments/{environment_id}/worker-keys'>,
    options?: RequestOptions,
  ): Promise<WithSecret<WorkerKey>> {
    return this.transport.post('/v1/environments/{environment_id}/worker-keys', {
      maxRetries: 0,
      ...options,
      ids: [id],
      body,
    }) as Promise<WithSecret<WorkerKey>>;
  }

  revokeWorkerKey(id: string, keyId: string, options?: RequestOptions): Promise<WorkerKey> {
    return this.transport.post('/v1/environments/{environment_id}/worker-keys/{key_id}/revoke', {
      ...options,
      ids: [id, keyId],
    });
  }
}
