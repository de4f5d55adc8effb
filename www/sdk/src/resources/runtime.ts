import type { RequestOptions } from '../transport.js';
import type { Health, OpenApiDocument, Reload, Runtime, Workspace } from '../types.js';
import type { BodyOf, Schemas } from '../wire.js';
import { Resource } from './resource.js';

export class RuntimeControl extends Resource {
  get(options?: RequestOptions): Promise<Runtime> {
    return this.transport.get('/v1/x/runtime', options);
  }

  /** Throws if the server is unhealthy, without trying again. */
  health(options?: RequestOptions): Promise<Health> {
    return this.transport.get('/v1/x/health', { maxRetries: 0, ...options });
  }

  workspace(options?: RequestOptions): Promise<Workspace> {
    return this.transport.get('/v1/x/workspace', options);
  }

  /** Imports the workspace's agent files again. */
  reload(body: BodyOf<'post', '/v1/x/reload'> = {}, options?: RequestOptions): Promise<Reload> {
    return this.transport.post('/v1/x/reload', { ...options, body });
  }

  /** Resolves before the server has gone down. */
  restart(options?: RequestOptions): Promise<Schemas['RestartAccepted']> {
    return this.transport.post('/v1/x/restart', options);
  }

  rotateSecrets(
    body: BodyOf<'post', '/v1/x/secrets/rotate'> = {},
    options?: RequestOptions,
  ): Promise<Schemas['SecretRotation']> {
    return this.transport.post('/v1/x/secrets/rotate', { ...options, body });
  }

  openapi(options?: RequestOptions): Promise<OpenApiDocument> {
    return this.transport.get('/v1/x/openapi.json', options);
  }
}
