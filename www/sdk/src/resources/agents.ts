import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type {
  Agent,
  AgentCreateParams,
  AgentUpdateParams,
  AgentValidation,
  Template,
  ToolPolicy,
} from '../types.js';
import type { QueryOf } from '../wire.js';
import { Resource } from './resource.js';

export class Agents extends Resource {
  list(query?: QueryOf<'/v1/agents'>, options?: RequestOptions): PagePromise<Agent> {
    return this.transport.list('/v1/agents', { ...options, query });
  }

  get(
    id: string,
    query?: QueryOf<'/v1/agents/{agent_id}'>,
    options?: RequestOptions,
  ): Promise<Agent> {
    return this.transport.get('/v1/agents/{agent_id}', { ...options, ids: [id], query });
  }

  create(body: AgentCreateParams, options?: RequestOptions): Promise<Agent> {
    return this.transport.post('/v1/agents', { ...options, body });
  }

  /** Makes a new version, if anything changes. What `body` leaves out stays. */
  update(id: string, body: AgentUpdateParams, options?: RequestOptions): Promise<Agent> {
    return this.transport.post('/v1/agents/{agent_id}', { ...options, ids: [id], body });
  }

  versions(
    id: string,
    query?: QueryOf<'/v1/agents/{agent_id}/versions'>,
    options?: RequestOptions,
  ): PagePromise<Agent> {
    return this.transport.list('/v1/agents/{agent_id}/versions', { ...options, ids: [id], query });
  }

  archive(id: string, options?: RequestOptions): Promise<Agent> {
    return this.transport.post('/v1/agents/{agent_id}/archive', { ...options, ids: [id] });
  }

  /** Each tool, with the policy that applies to it. */
  tools(
    id: string,
    query?: QueryOf<'/v1/agents/{agent_id}/tools'>,
    options?: RequestOptions,
  ): Promise<{ data: ToolPolicy[] }> {
    return this.transport.get('/v1/agents/{agent_id}/tools', { ...options, ids: [id], query });
  }

  /** Checks a definition, and stores nothing. */
  validate(body: AgentCreateParams, options?: RequestOptions): Promise<AgentValidation> {
    return this.transport.post('/v1/x/agents/validate', { ...options, body });
  }
}

export class Templates extends Resource {
  list(query?: QueryOf<'/v1/x/templates'>, options?: RequestOptions): PagePromise<Template> {
    return this.transport.list('/v1/x/templates', { ...options, query });
  }
}
