import type { DownloadOptions } from '../download.js';
import type { PagePromise } from '../page.js';
import type { RequestOptions } from '../transport.js';
import type { Deleted, FileMetadata } from '../types.js';
import type { UploadOptions } from '../upload.js';
import type { QueryOf } from '../wire.js';
import { Resource } from './resource.js';

export interface FileUploadParams {
  /** In Node, `await fs.openAsBlob(path)` is read from the disk as it is sent. */
  file: Blob;
  /** Needed unless `file` is a File, which has one. */
  name?: string | undefined;
  expires_in_seconds?: number | undefined;
}

export interface FileCreateParams {
  name: string;
  content: string;
  encoding?: 'utf8' | 'base64' | undefined;
  /** By default, the server goes by the name. */
  media_type?: string | undefined;
}

const fromBase64 = (text: string) => Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));

export class Files extends Resource {
  /** Uploads; or, with `scope_id`, the outputs of that session. */
  list(query?: QueryOf<'/v1/files'>, options?: RequestOptions): PagePromise<FileMetadata> {
    return this.transport.list('/v1/files', { ...options, query });
  }

  get(id: string, options?: RequestOptions): Promise<FileMetadata> {
    return this.transport.get('/v1/files/{file_id}', { ...options, ids: [id] });
  }

  upload(
    { file, name = (file as Partial<File>).name, expires_in_seconds }: FileUploadParams,
    options?: UploadOptions,
  ): Promise<FileMetadata> {
    if (!name) return Promise.reject(new TypeError('A file needs a name.'));
    const body = new FormData();
    if (expires_in_seconds !== undefined) body.set('expires_in_seconds', `${expires_in_seconds}`);
    body.set('file', file, name);
    return this.transport.upload('/v1/files', { ...options, body });
  }

  /** Uploads what is in a string. */
  async create(
    { name, content, encoding, media_type = '' }: FileCreateParams,
    options?: UploadOptions,
  ): Promise<FileMetadata> {
    const bytes = encoding === 'base64' ? fromBase64(content) : content;
    return this.upload({ name, file: new Blob([bytes], { type: media_type }) }, options);
  }

  /** Resolves when the bytes begin to come. Read its `body` as a stream, or cancel it. */
  download(id: string, options?: DownloadOptions): Promise<Response> {
    return this.transport.download('/v1/files/{file_id}/content', { ...options, ids: [id] });
  }

  /** The bytes, read as UTF-8. */
  async text(id: string, options?: DownloadOptions): Promise<string> {
    return (await this.download(id, options)).text();
  }

  delete(id: string, options?: RequestOptions): Promise<Deleted> {
    return this.transport.delete('/v1/files/{file_id}', { ...options, ids: [id] });
  }
}
