// When to try again, and how long to wait first.
import { ManagedAgentsApiError, ManagedAgentsConnectionError } from './errors.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;
const PASSING_STATUSES = [408, 429, 502, 503, 504];

/** Whether the same request may well succeed in a moment. */
export function isPassing(error: unknown): boolean {
  if (error instanceof ManagedAgentsConnectionError) return !error.timedOut;
  return (
    error instanceof ManagedAgentsApiError &&
    PASSING_STATUSES.includes(error.status) &&
    error.type !== 'upstream_error' // the server itself is up, and has asked the provider
  );
}

/** Waits longer for each failure in a row, by a random share so that clients do not come as one. */
export function backOff(failures: number, signal: AbortSignal | undefined): Promise<void> {
  const longest = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : longest * (0.5 + Math.random() / 2));
    signal?.addEventListener('abort', wake);
  });
}

/** It has only to be unique. Node 18, and pages that are served without TLS, lack randomUUID. */
export function newIdempotencyKey(): string {
  return [Date.now(), Math.random(), Math.random()].map((part) => part.toString(36)).join('-');
}
