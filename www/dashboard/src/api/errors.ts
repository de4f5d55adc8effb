import {
  ManagedAgentsApiError,
  ManagedAgentsConnectionError,
  RuntimeSettingsValidationError,
} from 'managed-agents/sdk';

export interface Issue {
  path: string;
  message: string;
}

/** A fault that a form finds itself. It is shown as the server's are. */
export class FieldError extends Error {
  constructor(
    readonly path: string,
    message: string,
  ) {
    super(message);
  }
}

export const statusOf = (error: unknown) =>
  error instanceof ManagedAgentsApiError ? error.status : undefined;

export function messageOf(error: unknown) {
  if (error instanceof ManagedAgentsApiError) return error.detail;
  if (error instanceof ManagedAgentsConnectionError) return 'The server cannot be reached.';
  return error instanceof Error ? error.message : String(error);
}

export function issuesOf(error: unknown): Issue[] {
  if (error instanceof RuntimeSettingsValidationError) return error.errors;
  if (error instanceof ManagedAgentsApiError) return error.body?.errors ?? error.issues;
  return error instanceof FieldError ? [error] : [];
}
