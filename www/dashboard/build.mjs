// Bundles the dashboard into dist/: index.html, and assets/ with hashed names. Text is gzipped too.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import subsetFont from 'subset-font';

const BASE = '/dashboard';
const ENTRY = 'src/main.tsx';

process.chdir(path.dirname(fileURLToPath(import.meta.url)));
process.umask(0o022); // nginx may run as another user

// Only the weights in use, and Latin-1 with its punctuation. The system's font has the rest.
const CHARACTERS = `${String.fromCharCode(...Array(256).keys())}Œœ–—‘’“”„•…€−↑↓`;
const FONT = { targetFormat: 'woff2', variationAxes: { wght: { min: 400, max: 600 } } };
const trimFont = {
  name: 'trim-font',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.woff2$/ }, async ({ path: file }) => ({
      contents: await subsetFont(fs.readFileSync(file), CHARACTERS, FONT),
      loader: 'file',
    })),
};

const { outputFiles, metafile } = await build({
  absWorkingDir: process.cwd(),
  entryPoints: [ENTRY],
  outdir: 'dist/assets',
  publicPath: `${BASE}/assets`,
  entryNames: '[name]-[hash]',
  chunkNames: '[name]-[hash]',
  loader: { '.svg': 'file' },
  plugins: [trimFont],
  target: ['chrome123', 'firefox120', 'safari17.5'],
  format: 'esm',
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  write: false,
  logLevel: 'warning',
}).catch(() => process.exit(1));

const outputs = Object.keys(metafile.outputs);
const script = outputs.find((name) => metafile.outputs[name].entryPoint === ENTRY);
const { cssBundle, imports } = metafile.outputs[script];
const urlOf = (name) => name.replace(/^dist/, BASE);
const named = (pattern) => urlOf(outputs.find((name) => pattern.test(name)));

const head = [
  `<link rel="icon" href="${named(/\/icon-\w+\.svg$/)}" />`,
  `<link rel="stylesheet" href="${urlOf(cssBundle)}" />`,
  // Blocking, so that the first paint is in the chosen theme.
  `<script type="module" blocking="render" src="${urlOf(script)}"></script>`,
  ...imports
    .filter(({ kind }) => kind === 'import-statement')
    .map((chunk) => `<link rel="modulepreload" href="${urlOf(chunk.path)}" />`),
];

function write(file, content) {
  if (!file.endsWith('.woff2')) fs.writeFileSync(`${file}.gz`, gzipSync(content, { level: 9 }));
  fs.writeFileSync(file, content);
}

// dist/ itself stays, since a running server holds it open.
fs.rmSync('dist/assets', { recursive: true, force: true });
fs.mkdirSync('dist/assets', { recursive: true });
for (const { path: file, contents } of outputFiles) {
  // The entry's stylesheet has the rules of every chunk.
  if (!file.endsWith('.css') || file === path.resolve(cssBundle)) write(file, contents);
}
const page = fs.readFileSync('src/index.html', 'utf8');
write('dist/index.html', page.replace('<!-- assets -->', head.join('\n    ')));
