// Runs the C unit tests and the API and browser tests, and ends with one line of totals.
//
//   node tests/run.mjs [WORD...]     only the test files whose names hold a WORD, or in that folder
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { run } from 'node:test';
import { inspect } from 'node:util';
import { buildDirectory, sourceRoot } from './support/paths.mjs';
import { generateSchemas } from './support/schemas.mjs';

const TIMEOUT_MS = 20 * 60_000;
const words = process.argv.slice(2);
const totals = { passed: 0, failed: 0 };

function report(passed, name, detail = '') {
  totals[passed ? 'passed' : 'failed']++;
  console.log(`${passed ? 'ok    ' : 'FAILED'} ${name}${detail && `\n${detail}`}`);
}

function runUnitTests() {
  const result = spawnSync(`${buildDirectory}/unit-tests`, { encoding: 'utf8' });
  for (const [, name] of (result.stdout ?? '').matchAll(/^ok \d+ (.*)$/gm)) report(true, name);
  if (result.status !== 0) report(false, 'unit tests', result.error?.message ?? result.stderr);
}

async function runApiTests() {
  const tests = path.join(sourceRoot, 'tests');
  const files = ['api', 'browser', 'faults']
    .map((folder) => path.join(tests, folder))
    .filter((folder) => fs.existsSync(folder))
    .flatMap((folder) => fs.readdirSync(folder).map((name) => path.join(folder, name)))
    .filter(
      (file) =>
        !words.length ||
        words.some(
          (word) =>
            path.basename(file).includes(word) || path.dirname(file) === path.join(tests, word),
        ),
    );

  for await (const { type, data } of run({ files, concurrency: 3, timeout: TIMEOUT_MS })) {
    const error = data.details?.error;
    if (type === 'test:stderr' || type === 'test:stdout') process.stderr.write(data.message);
    else if (type === 'test:diagnostic' && data.message.startsWith('{')) console.log(data.message);
    else if (data.details?.type === 'suite' && error?.failureType !== 'hookFailed') continue;
    else if (type === 'test:pass' && data.skip) console.log(`skip   ${data.name}: ${data.skip}`);
    else if (type === 'test:pass') report(true, data.name);
    else if (type === 'test:fail') report(false, data.name, inspect(error?.cause ?? error));
  }
}

if (!words.length) runUnitTests();
await generateSchemas();
await runApiTests();
console.log(`\n${totals.passed} passed, ${totals.failed} failed`);
process.exitCode = totals.failed || !totals.passed ? 1 : 0;
