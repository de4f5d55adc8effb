import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type { PendingCall, Run, Runner, Sandbox } from '../types.js';
import type { QueryOf } from '../wire.js';
import { Resource } from './resource.js';

export class Runs extends Resource {
  list(query?: QueryOf<'/v1/x/runs'>, options?: RequestOptions): PagePromise<Run> {
    return this.transport.list('/v1/x/runs', { ...options, query });
  }

  get(id: string, options?: RequestOptions): Promise<Run> {
    return this.transport.get('/v1/x/runs/{run_id}', { ...options, ids: [id] });
  }

  /** The run ends a moment later. */
  cancel(id: string, options?: RequestOptions): Promise<Run> {
    return this.transport.post('/v1/x/runs/{run_id}/cancel', { ...options, ids: [id] });
  }

  /** Resolves with the new run. */
  retry(id: string, options?: RequestOptions): Promise<Run> {
    return this.transport.post('/v1/x/runs/{run_id}/retry', { ...options, ids: [id] });
  }
}

export class JobRunner extends Resource {
  get(options?: RequestOptions): Promise<Runner> {
    return this.transport.get('/v1/x/runner', options);
  }

  /** Lets running turns finish, and starts no other until `resume`. */
  drain(options?: RequestOptions): Promise<Runner> {
    return this.transport.post('/v1/x/runner/drain', options);
  }

  resume(options?: RequestOptions): Promise<Runner> {
    return this.transport.post('/v1/x/runner/resume', options);
  }

  sandboxes(options?: RequestOptions): Promise<{ data: Sandbox[] }> {
    return this.transport.get('/v1/x/runner/sandboxes', options);
  }
}

/** Calls that wait for a confirmation, or for a client's result. */
export class PendingCalls extends Resource {
  list(query?: QueryOf<'/v1/x/pending'>, options?: RequestOptions): PagePromise<PendingCall> {
    return this.transport.list('/v1/x/pending', { ...options, query });
  }
}
