import { createRequire } from 'node:module';
import path from 'node:path';
import { sourceRoot } from './paths.mjs';

const dashboard = path.join(sourceRoot, 'www/dashboard');
const { buildSync } = createRequire(`${dashboard}/`)('esbuild');

/** A module of the dashboard that needs no browser, by its path under src/. */
export function importFromDashboard(name) {
  const entryPoints = [path.join(dashboard, 'src', name)];
  const [{ text }] = buildSync({
    entryPoints,
    bundle: true,
    format: 'esm',
    write: false,
  }).outputFiles;
  return import(`data:text/javascript,${encodeURIComponent(text)}`);
}
