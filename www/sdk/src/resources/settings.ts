import { ManagedAgentsApiError, RuntimeSettingsValidationError } from '../errors.js';
import type { RequestOptions } from '../transport.js';
import type {
  CheckReport,
  SavedSettings,
  Settings,
  SettingsConfig,
  SettingsPatch,
  SettingsValidation,
} from '../types.js';
import type { BodyOf } from '../wire.js';
import { Resource } from './resource.js';

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** As JSON Merge Patch, RFC 7396. */
function merge(base: unknown, patch: unknown): unknown {
  if (!isObject(patch)) return patch;
  const merged = new Map(isObject(base) ? Object.entries(base) : []);
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) merged.delete(name);
    else if (value !== undefined) merged.set(name, merge(merged.get(name), value));
  }
  return Object.fromEntries(merged);
}

export class RuntimeSettings extends Resource {
  get(options?: RequestOptions): Promise<Settings> {
    return this.transport.get('/v1/x/settings', options);
  }

  /** Checks a whole document, and saves nothing. */
  validate(config: SettingsConfig, options?: RequestOptions): Promise<SettingsValidation> {
    return this.transport.post('/v1/x/settings/validate', { ...options, body: config });
  }

  /**
   * Merges `partial` over the stored document and saves that. If someone else saves in between,
   * it throws a ManagedAgentsApiError with status 409, and does not try again.
   */
  async patch(partial: SettingsPatch, options?: RequestOptions): Promise<SavedSettings> {
    const { revision, saved_config: stored } = await this.get(options);
    const config = merge(stored, partial) as SettingsConfig;
    const { valid, errors } = await this.validate(config, options);
    if (!valid) throw new RuntimeSettingsValidationError(errors);
    return this.save(revision, config, options);
  }

  /** Replaces the document, if `revision` is still the stored one. */
  async save(
    revision: number,
    config: SettingsConfig,
    options?: RequestOptions,
  ): Promise<SavedSettings> {
    try {
      return await this.transport.put('/v1/x/settings', { ...options, body: { revision, config } });
    } catch (error) {
      const errors = error instanceof ManagedAgentsApiError && error.body?.errors;
      throw errors ? new RuntimeSettingsValidationError(errors) : error;
    }
  }

  /** Tries one area, such as the connection to the model. */
  test(
    body: BodyOf<'post', '/v1/x/settings/test'>,
    options?: RequestOptions,
  ): Promise<CheckReport> {
    return this.transport.post('/v1/x/settings/test', { ...options, body });
  }
}
