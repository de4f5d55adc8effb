import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const sourceRoot = fileURLToPath(new URL('../..', import.meta.url));
export const buildDirectory = process.env.BUILD_DIR ?? path.join(sourceRoot, 'build');

const scratches = [];
process.on('exit', () => {
  for (const directory of scratches) fs.rmSync(directory, { recursive: true, force: true });
});

/** A new directory that only its owner can enter, removed when the process exits. */
export function scratchDirectory(parent = os.tmpdir()) {
  scratches.push(fs.mkdtempSync(path.join(parent, 'ma-test-')));
  return scratches.at(-1);
}
