import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type {
  Budget,
  BudgetCreateParams,
  Deleted,
  Price,
  PriceParams,
  ProjectEvent,
  UsageRequest,
  UsageTotal,
} from '../types.js';
import type { BodyOf, QueryOf } from '../wire.js';
import { Resource } from './resource.js';

export class Prices extends Resource {
  list(query?: QueryOf<'/v1/x/prices'>, options?: RequestOptions): PagePromise<Price> {
    return this.transport.list('/v1/x/prices', { ...options, query });
  }

  set(body: PriceParams, options?: RequestOptions): Promise<Price> {
    return this.transport.post('/v1/x/prices', { ...options, body });
  }

  delete(id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete('/v1/x/prices/{price_id}', { ...options, ids: [id] });
  }
}

export class Budgets extends Resource {
  list(query?: QueryOf<'/v1/x/budgets'>, options?: RequestOptions): PagePromise<Budget> {
    return this.transport.list('/v1/x/budgets', { ...options, query });
  }

  get(id: string, options?: RequestOptions): Promise<Budget> {
    return this.transport.get('/v1/x/budgets/{budget_id}', { ...options, ids: [id] });
  }

  create(body: BudgetCreateParams, options?: RequestOptions): Promise<Budget> {
    return this.transport.post('/v1/x/budgets', { ...options, body });
  }

  update(
    id: string,
    body: BodyOf<'post', '/v1/x/budgets/{budget_id}'>,
    options?: RequestOptions,
  ): Promise<Budget> {
    return this.transport.post('/v1/x/budgets/{budget_id}', { ...options, ids: [id], body });
  }

  delete(id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete('/v1/x/budgets/{budget_id}', { ...options, ids: [id] });
  }
}

export class Usage extends Resource {
  /** Tokens and cost, by day or by what `group_by` names. */
  report(query?: QueryOf<'/v1/x/usage'>, options?: RequestOptions): PagePromise<UsageTotal> {
    return this.transport.list('/v1/x/usage', { ...options, query });
  }

  requests(
    query?: QueryOf<'/v1/x/usage/requests'>,
    options?: RequestOptions,
  ): PagePromise<UsageRequest> {
    return this.transport.list('/v1/x/usage/requests', { ...options, query });
  }

  /** What budgets have announced. */
  events(query?: QueryOf<'/v1/x/events'>, options?: RequestOptions): PagePromise<ProjectEvent> {
    return this.transport.list('/v1/x/events', { ...options, query });
  }
}
