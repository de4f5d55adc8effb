import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type { ApiKey, Deleted, SignIn, WithSecret } from '../types.js';
import type { BodyOf, QueryOf } from '../wire.js';
import { Resource } from './resource.js';

export class ApiKeys extends Resource {
  list(query?: QueryOf<'/v1/api-keys'>, options?: RequestOptions): PagePromise<ApiKey> {
    return this.transport.list('/v1/api-keys', { ...options, query });
  }

  /** It is not retried, since a repeated answer would lack the secret. */
  create(
    body: BodyOf<'post', '/v1/api-keys'>,
    options?: RequestOptions,
  ): Promise<WithSecret<ApiKey>> {
    return this.transport.post('/v1/api-keys', { maxRetries: 0, ...options, body }) as Promise<
      WithSecret<ApiKey>
    >;
  }

  delete(id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete('/v1/api-keys/{key_id}', { ...options, ids: [id] });
  }
}

/** For a page that the server itself serves: a cookie stands in for the key. */
export class SignIns extends Resource {
  get(options?: RequestOptions): Promise<SignIn> {
    return this.transport.get('/v1/x/sign-in', options);
  }

  /** Later requests need the cookie that this sets, and its `proof` as `x-sign-in-proof`. */
  create(apiKey: string, options?: RequestOptions): Promise<SignIn> {
    const headers = { ...options?.headers, authorization: `Bearer ${apiKey}` };
    return this.transport.post('/v1/x/sign-in', { maxRetries: 0, ...options, headers });
  }

  delete(options?: RequestOptions): Promise<SignIn> {
    return this.transport.delete('/v1/x/sign-in', options);
  }
}
