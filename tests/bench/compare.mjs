// Runs the yardstick against this server and a peer in turn, and prints medians and ratios.
//
//   node tests/bench/compare.mjs [--peer 'COMMAND'] [--runs 3] [--only read,turns]
//
// COMMAND is run in a fresh workspace with `start --port N` after it, as our own program is.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const { values: options } = parseArgs({
  options: { peer: { type: 'string' }, runs: { type: 'string' }, only: { type: 'string' } },
});
const workloads = (
  options.only ?? 'idle,read,write,latency,history,turns,tools,interrupts,crowd,streams'
).split(',');
const commands = { ours: `'${process.env.BUILD_DIR ?? here('../../build')}/managed-agents'` };
if (options.peer) commands.peer = options.peer;

const median = (numbers) => [...numbers].sort((a, b) => a - b)[Math.floor(numbers.length / 2)];

async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  probe.close();
  return port;
}

async function waitUntilHealthy(url) {
  for (let tries = 0; tries < 300; tries++) {
    if ((await fetch(`${url}/v1/x/health`).catch(() => null))?.ok) return;
    await sleep(100);
  }
  throw new Error(`no server at ${url}`);
}

async function measure(command, workload, modelPort) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
  const model = {
    provider: 'openai_compatible',
    base_url: `http://127.0.0.1:${modelPort}/v1`,
    api_key: 'unused',
  };
  fs.mkdirSync(`${cwd}/.managed-agents`);
  fs.writeFileSync(`${cwd}/.managed-agents/config.yaml`, JSON.stringify({ model }));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = { ...process.env, MANAGED_AGENTS_HOME: `${cwd}/home` };
  const server = spawn(`exec ${command} start --port ${port}`, {
    cwd,
    env,
    shell: true,
    stdio: 'ignore',
  });
  const exited = once(server, 'exit');
  try {
    await waitUntilHealthy(url);
    await sleep(500);
    const args = [
      here('yardstick.mjs'),
      '--url',
      url,
      '--pid',
      server.pid,
      '--only',
      workload,
      '--json',
    ];
    return JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
  } finally {
    server.kill();
    const impatience = setTimeout(() => server.kill('SIGKILL'), 15_000);
    await exited;
    clearTimeout(impatience);
    fs.rmSync(cwd, { recursive: true });
  }
}

// Every acknowledged write waits for one of these, so the figures mean little without it.
function flushLatencyMs() {
  const file = path.join(os.tmpdir(), `bench-flush-${process.pid}`);
  const fd = fs.openSync(file, 'w');
  const times = Array.from({ length: 200 }, () => {
    fs.writeSync(fd, Buffer.alloc(4096, 1), 0, 4096, 0);
    const start = performance.now();
    fs.fdatasyncSync(fd);
    return performance.now() - start;
  });
  fs.closeSync(fd);
  fs.rmSync(file);
  return median(times);
}

function printRow(figure, { ours, peer }) {
  const [a, b] = [median(ours), peer && median(peer)];
  const cells = peer ? [a, b, figure.endsWith('_per_s') ? a / b : b / a] : [a];
  console.log(figure.padEnd(28), ...cells.map((cell) => cell.toFixed(2).padStart(10)));
}

const model = spawn(process.execPath, [here('instant-model.mjs'), '0'], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
const modelPort = Number(String(await once(model.stdout, 'data')));
try {
  console.log(
    `${os.cpus().length} cores, ${os.cpus()[0].model}; a flush takes ${flushLatencyMs().toFixed(2)} ms`,
  );
  console.log(
    ''.padEnd(28),
    ...(options.peer ? ['ours', 'peer', 'ratio'] : ['ours']).map((s) => s.padStart(10)),
  );
  for (const workload of workloads) {
    const samples = {};
    for (let run = 0; run < Number(options.runs ?? 3); run++) {
      for (const [side, command] of Object.entries(commands)) {
        for (const [figure, value] of Object.entries(await measure(command, workload, modelPort))) {
          ((samples[figure] ??= {})[side] ??= []).push(value);
        }
      }
    }
    for (const [figure, sides] of Object.entries(samples)) printRow(figure, sides);
  }
} finally {
  model.kill();
}
