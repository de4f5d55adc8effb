import type { DownloadOptions } from '../download.js';
import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type { Deleted, Skill, SkillFile, SkillVersion } from '../types.js';
import type { UploadOptions } from '../upload.js';
import type { QueryOf } from '../wire.js';
import { Resource } from './resource.js';

export interface SkillVersionParams {
  /** One zip; or each file under its path, as in `new File([text], 'my-skill/SKILL.md')`. */
  files: readonly Blob[];
}

export interface SkillCreateParams extends SkillVersionParams {
  display_name?: string | undefined;
}

const VERSIONS = '/v1/skills/{skill_id}/versions';
const VERSION = '/v1/skills/{skill_id}/versions/{version}';
const FILES = '/v1/skills/{skill_id}/versions/{version}/files';
const FILE_CONTENT = '/v1/skills/{skill_id}/versions/{version}/files/content';
const CONTENT = '/v1/skills/{skill_id}/versions/{version}/content';

function formOf({ files, display_name }: SkillCreateParams): FormData {
  const form = new FormData();
  if (display_name) form.set('display_name', display_name);
  for (const file of files) form.append('files', file);
  return form;
}

/** A `version` is a version's id, or `latest`. */
export class Skills extends Resource {
  list(query?: QueryOf<'/v1/skills'>, options?: RequestOptions): PagePromise<Skill> {
    return this.transport.list('/v1/skills', { ...options, query });
  }

  get(id: string, options?: RequestOptions): Promise<Skill> {
    return this.transport.get('/v1/skills/{skill_id}', { ...options, ids: [id] });
  }

  create(params: SkillCreateParams, options?: UploadOptions): Promise<Skill> {
    return this.transport.upload('/v1/skills', { ...options, body: formOf(params) });
  }

  /** Withholds it from every session, until it is enabled. */
  disable(id: string, options?: RequestOptions): Promise<Skill> {
    return this.transport.post('/v1/skills/{skill_id}/disable', { ...options, ids: [id] });
  }

  enable(id: string, options?: RequestOptions): Promise<Skill> {
    return this.transport.post('/v1/skills/{skill_id}/enable', { ...options, ids: [id] });
  }

  /** Versions that agents or sessions have pinned stay with them. */
  delete(id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete('/v1/skills/{skill_id}', { ...options, ids: [id] });
  }

  versions(
    id: string,
    query?: QueryOf<typeof VERSIONS>,
    options?: RequestOptions,
  ): PagePromise<SkillVersion> {
    return this.transport.list(VERSIONS, { ...options, ids: [id], query });
  }

  getVersion(id: string, version = 'latest', options?: RequestOptions): Promise<SkillVersion> {
    return this.transport.get(VERSION, { ...options, ids: [id, version] });
  }

  createVersion(
    id: string,
    params: SkillVersionParams,
    options?: UploadOptions,
  ): Promise<SkillVersion> {
    return this.transport.upload(VERSIONS, { ...options, ids: [id], body: formOf(params) });
  }

  deleteVersion(id: string, version: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete(VERSION, { ...options, ids: [id, version] });
  }

  files(
    id: string,
    version = 'latest',
    query?: QueryOf<typeof FILES>,
    options?: RequestOptions,
  ): PagePromise<SkillFile> {
    return this.transport.list(FILES, { ...options, ids: [id, version], query });
  }

  /** One file, of up to 1 MiB. */
  readFile(id: string, version: string, path: string, options?: RequestOptions): Promise<Response> {
    return this.transport.download(FILE_CONTENT, {
      ...options,
      ids: [id, version],
      query: { path },
    });
  }

  /** As a zip. */
  download(
    id: string,
    version = 'latest',
    options?: Omit<DownloadOptions, 'range'>,
  ): Promise<Response> {
    return this.transport.download(CONTENT, { ...options, ids: [id, version] });
  }

  /** The versions that a session resolved when it was created. */
  ofSession(
    sessionId: string,
    query?: QueryOf<'/v1/sessions/{session_id}/skills'>,
    options?: RequestOptions,
  ): PagePromise<SkillVersion> {
    return this.transport.list('/v1/sessions/{session_id}/skills', {
      ...options,
      ids: [sessionId],
      query,
    });
  }
}
