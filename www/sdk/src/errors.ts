import type { Issue, SettingsIssue } from './types.js';
import type { Schemas } from './wire.js';

/** Whatever stands between us and the server may answer in any shape. */
function readEnvelope(text: string): Schemas['Error'] | undefined {
  try {
    const body = JSON.parse(text) as Partial<Schemas['Error']> | null;
    return typeof body?.error?.message === 'string' ? (body as Schemas['Error']) : undefined;
  } catch {
    return undefined;
  }
}

/** The server refused a request, or failed. Branch on `status`, `type` and `code`. */
export class ManagedAgentsApiError extends Error {
  override readonly name = 'ManagedAgentsApiError';
  readonly status: number;
  /** Such as `invalid_request_error`, `not_found` or `conflict`. */
  readonly type: string | undefined;
  /** The specific cause, such as `invalid_agent_ref`, if the server names one. */
  readonly code: string | undefined;
  /** The server's own sentence, without the status. */
  readonly detail: string;
  /** The members of the request that are at fault. */
  readonly issues: Issue[];
  /** What to look for in the server's log. */
  readonly requestId: string | undefined;
  /** Undefined, as are `type` and `code`, if the response was not the API's error envelope. */
  readonly body: Schemas['Error'] | undefined;

  constructor(status: number, text: string) {
    const body = readEnvelope(text);
    const detail = body?.error.message ?? text.trim().slice(0, 500);
    super(`API error ${status}: ${detail}`);
    this.status = status;
    this.type = body?.error.type;
    this.code = body?.error.code;
    this.detail = detail;
    this.issues = body?.error.details?.issues ?? [];
    this.requestId = body?.request_id;
    this.body = body;
  }
}

/** No whole answer came. A write may or may not have happened. */
export class ManagedAgentsConnectionError extends Error {
  override readonly name = 'ManagedAgentsConnectionError';
  readonly timedOut: boolean;

  constructor(message: string, { cause, timedOut }: { cause?: unknown; timedOut?: boolean } = {}) {
    super(message, { cause });
    this.timedOut = timedOut ?? false;
  }
}

/** The settings would not be valid, so nothing was saved. */
export class RuntimeSettingsValidationError extends Error {
  override readonly name = 'RuntimeSettingsValidationError';
  readonly errors: SettingsIssue[];

  constructor(errors: SettingsIssue[]) {
    super(`The settings are not valid: ${errors.map((error) => error.message).join(' ')}`);
    this.errors = errors;
  }
}
