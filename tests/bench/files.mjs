// Times uploads, downloads, mounts and outputs, and watches the server's memory meanwhile.
//
//   node tests/bench/files.mjs
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Api } from '../support/api.mjs';
import { bash, ScriptedModel } from '../support/model.mjs';
import { scratchDirectory } from '../support/paths.mjs';
import { execute, Server } from '../support/server.mjs';

const MIB = 1 << 20;
const model = await new ScriptedModel().start();
const server = await new Server({
  model: { provider: 'openai_compatible', base_url: model.url, id: 'scripted' },
}).start();
const api = new Api(server);

/** Proportional set size, so that what processes share counts once. */
function memoryMib() {
  const pids = [server.process.pid, ...server.processes().map(({ pid }) => pid)];
  return pids.reduce((total, pid) => {
    try {
      return total + /^Pss: +(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`))[1] / 1024;
    } catch {
      return total; // it has just ended
    }
  }, 0);
}

async function measure(name, work) {
  let most = memoryMib();
  const watch = setInterval(() => (most = Math.max(most, memoryMib())), 50);
  const start = performance.now();
  const result = await work();
  const ms = performance.now() - start;
  clearInterval(watch);
  console.log(`${name}: ${ms.toFixed(1)} ms, at most ${(most - atRest).toFixed(1)} MiB above rest`);
  return result;
}

async function curl(...args) {
  const { code, stdout, stderr } = await execute('curl', [
    '--fail',
    '--silent',
    '--show-error',
    ...args,
  ]);
  if (code) throw new Error(stderr);
  return stdout;
}

const source = path.join(scratchDirectory(), 'source');
for (let count = 0; count < 100; count++) fs.appendFileSync(source, randomBytes(5 * MIB));
const session = await api.session({});
const run = (command) => session.say(model.script(bash(command)));
await run('true');
const atRest = memoryMib();

await measure('The first upload, of 1 KiB', () => api.upload('small', randomBytes(1024)));
await measure('100 more', async () => {
  for (let count = 0; count < 100; count++) await api.upload('small', randomBytes(1024));
});
const file = JSON.parse(
  await measure('Upload 500 MiB', () => curl('-F', `file=@${source}`, `${server.url}/v1/files`)),
);
await measure('Download it', () =>
  curl('-o', '/dev/null', `${server.url}/v1/files/${file.id}/content`),
);
await api.post(`${session.path}/resources`, { type: 'file', file_id: file.id, mount_path: 'big' });
await measure('A turn that first sees it mounted', () => run('ls /uploads/big'));
await measure('A turn that copies it to its outputs', () =>
  run('cp /uploads/big /mnt/session/outputs'),
);
await measure('A turn that writes 1,000 outputs', () =>
  run('cd /mnt/session/outputs; for n in {1..1000}; do echo $n > $n; done; sleep 0.05'),
);
await measure('A turn that changes none of them', () => run('true'));

await server.stop();
model.stop();
