import { guardBody, rangeHeader, type DownloadOptions } from './download.js';
import { ManagedAgentsApiError } from './errors.js';
import { Exchange } from './exchange.js';
import { paginate, type Page, type PagePromise } from './page.js';
import { backOff, isPassing, newIdempotencyKey } from './retry.js';
import { sendForm, uploadAllowanceMs, type UploadOptions } from './upload.js';
import { buildPath, type Query } from './url.js';
import type { BodyOf, ItemOf, Method, PathFor, QueryOf, ReplyOf } from './wire.js';

export type HeaderMap = Readonly<Record<string, string>>;

export interface ClientOptions {
  /** Such as `http://127.0.0.1:3000`. In a page that the server itself serves, it may be empty. */
  baseUrl: string;
  apiKey?: string | undefined;
  fetch?: typeof fetch | undefined;
  /** Sent with every request. A function is asked each time. */
  headers?: HeaderMap | (() => HeaderMap) | undefined;
  /** How long to wait for a response to begin, and then for its body. Defaults to a minute. */
  timeoutMs?: number | undefined;
  /** How often to try again when the server cannot be reached. Defaults to 2. */
  maxRetries?: number | undefined;
}

export interface RequestOptions extends Pick<ClientOptions, 'timeoutMs' | 'maxRetries'> {
  signal?: AbortSignal | undefined;
  headers?: HeaderMap | undefined;
  /** For a write. By default each call has a new one, which makes its own retries safe. */
  idempotencyKey?: string | undefined;
}

export interface Call<Body = unknown, Parameters = Query> extends UploadOptions {
  /** For the {segments} of the path. */
  ids?: readonly string[];
  query?: Parameters | undefined;
  /** Sent as JSON, unless it is a FormData. */
  body?: Body;
}

const formOf = ({ body }: Call) => (body instanceof FormData ? body : undefined);

export function mediaTypeOf(response: Response): string | undefined {
  return response.headers.get('content-type')?.split(';')[0];
}

/** Makes requests. Paths, bodies and replies are checked against the OpenAPI document's types. */
export class Transport {
  readonly #options: ClientOptions;
  readonly #baseUrl: string;

  constructor(options: ClientOptions) {
    if (!/^(https?:\/\/|\/|$)/i.test(options.baseUrl))
      throw new TypeError('baseUrl must start with http:// or https://.');
    this.#options = options;
    this.#baseUrl = options.baseUrl.replace(/\/+$/, '');
  }

  get<P extends PathFor<'get'>>(path: P, call?: Call<never, QueryOf<P>>) {
    return this.request<ReplyOf<'get', P>>('get', path, call);
  }

  post<P extends PathFor<'post'>>(path: P, call?: Call<BodyOf<'post', P>, never>) {
    return this.request<ReplyOf<'post', P>>('post', path, call);
  }

  put<P extends PathFor<'put'>>(path: P, call?: Call<BodyOf<'put', P>, never>) {
    return this.request<ReplyOf<'put', P>>('put', path, call);
  }

  delete<P extends PathFor<'delete'>>(path: P, call?: Call<never, QueryOf<P, 'delete'>>) {
    return this.request<ReplyOf<'delete', P>>('delete', path, call);
  }

  list<P extends PathFor<'get'>>(path: P, call: Call<never, QueryOf<P>>): PagePromise<ItemOf<P>> {
    const query = (call.query ?? {}) as Query;
    const read = (page?: string) =>
      this.request<Page<ItemOf<P>>>('get', path, {
        ...call,
        query: page ? { ...query, page, after_id: null, before_id: null } : query,
      });
    return paginate(read, query.before_id ? 'prev_page' : 'next_page');
  }

  upload<P extends PathFor<'post'>>(path: P, call: Call<FormData, never>) {
    return this.request<ReplyOf<'post', P>>('post', path, call);
  }

  /** Resolves when the bytes begin to come. The caller has to read or cancel them. */
  async download<P extends PathFor<'get'>>(
    path: P,
    call: Call<never, QueryOf<P>> & DownloadOptions,
  ) {
    const headers = { ...call.headers, ...rangeHeader(call.range) };
    return this.#retrying(call, async () => {
      const { response, exchange } = await this.open('get', path, { ...(call as Call), headers });
      return guardBody(response, exchange, this.#timeoutMs(call), call.onProgress);
    });
  }

  async request<T>(method: Method, path: string, call: Call = {}): Promise<T> {
    if (method !== 'get' && this.maxRetries(call) && !call.idempotencyKey)
      call = { ...call, idempotencyKey: newIdempotencyKey() };
    return (await this.#retrying(call, () => this.#attempt(method, path, call))) as T;
  }

  async #retrying<T>(call: RequestOptions, attempt: () => Promise<T>): Promise<T> {
    const maxRetries = this.maxRetries(call);
    for (let failures = 0; ; failures++) {
      try {
        return await attempt();
      } catch (error) {
        if (failures >= maxRetries || !isPassing(error)) throw error;
      }
      await backOff(failures, call.signal);
    }
  }

  async #attempt(method: Method, path: string, call: Call): Promise<unknown> {
    const { response, exchange } = await this.open(method, path, call);
    try {
      const text = await exchange.wait(response.text(), this.#timeoutMs(call));
      const type = mediaTypeOf(response);
      if (type === 'application/json') return JSON.parse(text);
      if (type === 'text/plain') return text;
      throw new TypeError(`${response.url} answered with ${type}. Is baseUrl right?`);
    } finally {
      exchange.release();
    }
  }

  /** One attempt, as far as the headers of a success. The caller has to end the exchange. */
  async open(method: Method, path: string, call: Call) {
    const url = this.#baseUrl + buildPath(path, call.ids, call.query);
    const form = formOf(call);
    const body = form || call.body === undefined ? null : JSON.stringify(call.body);
    const headers = this.#headers(call);
    const send = this.#options.fetch ?? fetch;
    const exchange = new Exchange(this.#baseUrl || '/', call.signal);
    const timeoutMs = this.#timeoutMs(call);
    try {
      const init = { method: method.toUpperCase(), headers, body, signal: exchange.signal };
      const response = await (form
        ? exchange.wait(
            sendForm(send, url, init, form, call.onProgress),
            timeoutMs + uploadAllowanceMs(form),
          )
        : exchange.wait(send(url, init), timeoutMs));
      if (response.ok) return { response, exchange };
      const text = await exchange.wait(response.text(), timeoutMs);
      throw new ManagedAgentsApiError(response.status, text || response.statusText);
    } catch (error) {
      exchange.release();
      throw error;
    }
  }

  maxRetries(options: RequestOptions): number {
    return options.maxRetries ?? this.#options.maxRetries ?? 2;
  }

  #timeoutMs(call: RequestOptions): number {
    return call.timeoutMs ?? this.#options.timeoutMs ?? 60_000;
  }

  #headers(call: Call): Headers {
    const { apiKey, headers: shared } = this.#options;
    const headers = new Headers();
    if (apiKey) headers.set('authorization', `Bearer ${apiKey}`);
    if (call.body !== undefined && !formOf(call)) headers.set('content-type', 'application/json');
    if (call.idempotencyKey) headers.set('idempotency-key', call.idempotencyKey);
    for (const extra of [typeof shared === 'function' ? shared() : shared, call.headers]) {
      for (const [name, value] of Object.entries(extra ?? {})) headers.set(name, value);
    }
    return headers;
  }
}
