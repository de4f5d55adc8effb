// Our own SDK as its users get it: packed by npm, and installed in a project somewhere else.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { openApiDocument } from './openapi.mjs';
import { buildDirectory, scratchDirectory, sourceRoot } from './paths.mjs';
import { execute } from './server.mjs';

export const TOOLS = path.join(sourceRoot, 'node_modules/.bin');

async function npm(cwd, ...args) {
  const { code, stdout, stderr } = await execute('npm', ['--offline', '--no-audit', ...args], {
    cwd,
    env: {
      PATH: `${TOOLS}:${process.env.PATH}`,
      HOME: scratchDirectory(),
      BUILD_DIR: buildDirectory,
    },
  });
  assert.equal(code, 0, stdout + stderr);
  return stdout.trim().split('\n').at(-1);
}

/** Packs a copy, so that test files can do it at once, and only if something has changed. */
async function pack() {
  const copy = scratchDirectory();
  const hash = createHash('sha256').update(JSON.stringify(openApiDocument()));
  fs.cpSync(path.join(sourceRoot, 'www/sdk'), copy, {
    recursive: true,
    filter(file) {
      if (/\/www\/sdk\/(dist|src\/openapi\.ts)$/.test(file)) return false;
      if (fs.statSync(file).isFile()) hash.update(file).update(fs.readFileSync(file));
      return true;
    },
  });
  const tarball = path.join(
    buildDirectory,
    `managed-agents-${hash.digest('hex').slice(0, 16)}.tgz`,
  );
  if (!fs.existsSync(tarball)) {
    fs.copyFileSync(path.join(copy, await npm(copy, 'pack')), `${tarball}.${process.pid}`);
    fs.renameSync(`${tarball}.${process.pid}`, tarball);
  }
  return tarball;
}

/** The directory of a project that depends on the SDK alone. */
export const project = scratchDirectory();
fs.writeFileSync(path.join(project, 'package.json'), '{ "type": "module" }');
await npm(project, 'install', await pack());

const entry = createRequire(path.join(project, 'package.json')).resolve('managed-agents/sdk');
export const sdk = await import(pathToFileURL(entry));
/** A module of the SDK that it does not export. */
export const importInternal = (name) => import(new URL(name, pathToFileURL(entry)));

/** A client whose exchanges are checked as those of `stack.api` are. */
export const clientOf = (stack, options) =>
  new sdk.ManagedAgentsClient({ baseUrl: stack.server.url, fetch: stack.api.fetch, ...options });

export async function collect(iterable, found = []) {
  for await (const item of iterable) found.push(item);
  return found;
}
