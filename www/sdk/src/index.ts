export { ManagedAgentsClient } from './client.js';
export {
  ManagedAgentsApiError,
  ManagedAgentsConnectionError,
  RuntimeSettingsValidationError,
} from './errors.js';
export type { DownloadOptions } from './download.js';
export type { Page, PagePromise } from './page.js';
export type { FileCreateParams, FileUploadParams } from './resources/files.js';
export type { ChangesOptions } from './resources/monitoring.js';
export type { EventQuery, SessionQuery } from './resources/sessions.js';
export type { SkillCreateParams, SkillVersionParams } from './resources/skills.js';
export type { SnapshotName } from './resources/snapshots.js';
export type { ConnectionState, StreamOptions } from './stream/follow.js';
export type { TailOptions } from './stream/tail.js';
export type { TurnOptions } from './stream/turn.js';
export type { ClientOptions, RequestOptions } from './transport.js';
export type * from './types.js';
export type { OnProgress, UploadOptions } from './upload.js';
export type { BodyOf, QueryOf, ReplyOf, Schemas } from './wire.js';
