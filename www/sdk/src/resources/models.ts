import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type {
  CheckReport,
  Deleted,
  Model,
  Preset,
  PresetCreateParams,
  Provider,
  ProviderCreateParams,
  ProviderModel,
} from '../types.js';
import type { BodyOf, QueryOf } from '../wire.js';
import { Resource } from './resource.js';

export class Providers extends Resource {
  list(query?: QueryOf<'/v1/x/providers'>, options?: RequestOptions): PagePromise<Provider> {
    return this.transport.list('/v1/x/providers', { ...options, query });
  }

  get(id: string, options?: RequestOptions): Promise<Provider> {
    return this.transport.get('/v1/x/providers/{provider_id}', { ...options, ids: [id] });
  }

  create(body: ProviderCreateParams, options?: RequestOptions): Promise<Provider> {
    return this.transport.post('/v1/x/providers', { ...options, body });
  }

  /** Replaces its key. */
  update(
    id: string,
    body: BodyOf<'post', '/v1/x/providers/{provider_id}'>,
    options?: RequestOptions,
  ): Promise<Provider> {
    return this.transport.post('/v1/x/providers/{provider_id}', { ...options, ids: [id], body });
  }

  delete(id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete('/v1/x/providers/{provider_id}', { ...options, ids: [id] });
  }

  /** Asks the provider for its catalogue. */
  models(id: string, options?: RequestOptions): Promise<{ data: ProviderModel[] }> {
    return this.transport.get('/v1/x/providers/{provider_id}/models', { ...options, ids: [id] });
  }

  test(
    id: string,
    body: BodyOf<'post', '/v1/x/providers/{provider_id}/test'> = {},
    options?: RequestOptions,
  ): Promise<CheckReport> {
    return this.transport.post('/v1/x/providers/{provider_id}/test', {
      ...options,
      ids: [id],
      body,
    });
  }
}

/** Models that are approved under a name. */
export class Presets extends Resource {
  list(query?: QueryOf<'/v1/x/model-presets'>, options?: RequestOptions): PagePromise<Preset> {
    return this.transport.list('/v1/x/model-presets', { ...options, query });
  }

  get(name: string, options?: RequestOptions): Promise<Preset> {
    return this.transport.get('/v1/x/model-presets/{name}', { ...options, ids: [name] });
  }

  create(body: PresetCreateParams, options?: RequestOptions): Promise<Preset> {
    return this.transport.post('/v1/x/model-presets', { ...options, body });
  }

  duplicate(
    name: string,
    body: BodyOf<'post', '/v1/x/model-presets/{name}/duplicate'>,
    options?: RequestOptions,
  ): Promise<Preset> {
    return this.transport.post('/v1/x/model-presets/{name}/duplicate', {
      ...options,
      ids: [name],
      body,
    });
  }

  archive(name: string, options?: RequestOptions): Promise<Preset> {
    return this.transport.post('/v1/x/model-presets/{name}/archive', { ...options, ids: [name] });
  }
}

/** The presets and `default`, as the names that an agent may choose. */
export class Models extends Resource {
  list(query?: QueryOf<'/v1/models'>, options?: RequestOptions): PagePromise<Model> {
    return this.transport.list('/v1/models', { ...options, query });
  }

  get(id: string, options?: RequestOptions): Promise<Model> {
    return this.transport.get('/v1/models/{model_id}', { ...options, ids: [id] });
  }
}
