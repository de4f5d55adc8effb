import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 90_000;

/** Resolves with the first truthy value of `probe`. The limit only turns a hang into a failure. */
export async function until(probe, what = probe.toString()) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(10)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** A promise that is resolved from outside, with `open()`. */
export function gate() {
  let open;
  const promise = new Promise((resolve) => (open = resolve));
  return Object.assign(promise, { open });
}
