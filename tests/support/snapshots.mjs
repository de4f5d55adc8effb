// What the tests of snapshots and of forks share.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Session } from './api.mjs';
import { bash } from './model.mjs';
import { until } from './wait.mjs';

/** Prints all that a snapshot is to keep of a tree. */
export const DESCRIBE = `cd /workspace; export LC_ALL=C
  { find . -mindepth 1 -printf '%p %y %m %l\\n'; find . -type f -printf '%p %T@\\n' | sed 's/\\(\\....\\)[0-9]*$/\\1/'
    find . -type f -exec sha256sum {} +; } | sort | cat -v`;

/** Runs a command in a turn of its own, and resolves with what it printed. */
export async function sh(stack, session, command) {
  const [result] = await stack.tools(session, bash(command));
  assert.equal(result.failed, false, result.text);
  return result.text;
}

/** Resolves with its snapshots, the newest first, once none is pending. */
export const snapshotsOf = (session) =>
  until(async () => {
    const { data } = await session.api.get(`${session.path}/snapshots?limit=1000`);
    return data.every(({ status }) => status !== 'pending') && data;
  });

export const newestOf = async (session) => (await snapshotsOf(session))[0];

export async function restore(session, generation, body) {
  await session.api.post(`${session.path}/snapshots/${generation}/restore`, body);
  return newestOf(session);
}

export const contentPath = (session, generation, file) =>
  `${session.path}/snapshots/${generation}/content?path=${encodeURIComponent(file)}`;

export async function contentOf(session, generation, file) {
  const response = await session.api.raw('GET', contentPath(session, generation, file));
  const text = await response.text();
  assert.equal(response.status, 200, text);
  return text;
}

export const fork = async (session, body, options) =>
  new Session(session.api, (await session.api.post(`${session.path}/fork`, body, options)).id);

export async function setSandboxOptions(api, options) {
  const { revision, saved_config: config } = await api.get('/v1/x/settings');
  Object.assign(config.sandbox.options, options);
  await api.json('PUT', '/v1/x/settings', { revision, config });
}

export const loseSandbox = (server, session) =>
  fs.rmSync(path.join(server.state, 'sandbox', session.id), { recursive: true });

/** The paths of the blobs that hold `text`. */
export function blobsWith(server, text) {
  const directory = path.join(server.state, 'files');
  return fs
    .readdirSync(directory)
    .map((name) => path.join(directory, name))
    .filter((file) => {
      try {
        return fs.readFileSync(file).includes(text);
      } catch {
        return false; // it has just been collected
      }
    });
}
