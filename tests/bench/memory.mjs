// Times the routes of a store with 2,000 memories of 1 KiB, and what a mounted store adds to a turn.
//
//   node tests/bench/memory.mjs
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { fill } from '../support/memory.mjs';
import { Server } from '../support/server.mjs';
import { Client } from './client.mjs';

const TEXT = 'x'.repeat(1020);
const STEPS = 40;

const script = fileURLToPath(new URL('instant-model.mjs', import.meta.url));
const model = spawn(process.execPath, [script, '0'], { stdio: ['ignore', 'pipe', 'inherit'] });
const base_url = `http://127.0.0.1:${Number(String(await once(model.stdout, 'data')))}/v1`;
process.on('exit', () => model.kill());
const server = await new Server({
  model: { provider: 'openai_compatible', base_url, id: 'scripted' },
  limits: { max_repeated_calls: 2 * STEPS },
}).start();
const client = new Client(server.url);

async function medianMs(rounds, work, parts = 1) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await work(round);
    times.push((performance.now() - start) / parts);
  }
  return Number(times.sort((a, b) => a - b)[rounds >> 1].toFixed(2));
}

async function newStore(count) {
  const { id } = await client.json('POST', '/v1/memory_stores', { name: 'notes' });
  await fill(server.url, id, count, TEXT);
  return id;
}

async function timeRoutes(id) {
  const [memories, versions] = ['memories', 'memory_versions'].map(
    (list) => `/v1/memory_stores/${id}/${list}`,
  );
  const one = (await client.json('GET', memories)).data[0].id;
  const get = (path) => medianMs(200, () => client.json('GET', path));
  return {
    get: await get(`${memories}/${one}`),
    update: await medianMs(200, (round) =>
      client.json('POST', `${memories}/${one}`, { content: round + TEXT }),
    ),
    'list 100': await get(`${memories}?limit=100`),
    'list 40 directories': await get(`${memories}?limit=100&depth=1`),
    "a memory's versions": await get(`${versions}?memory_id=${one}&view=full`),
  };
}

async function timeTurns(agent, id, access) {
  const resources = id ? [{ type: 'memory_store', memory_store_id: id, access }] : [];
  const run = (session, steps, command) =>
    client.turn(session, `bash ${steps} ${command}; /bin/echo $((6*7))`, (text) =>
      text.trim().endsWith('42'),
    );
  let session;
  const firstTurn = await medianMs(7, async () => {
    session = (await client.json('POST', '/v1/sessions', { agent, resources })).id;
    await run(session, 1, 'true');
  });
  const step = (command) => medianMs(5, () => run(session, STEPS, command), STEPS);
  return {
    firstTurn,
    laterTurn: await medianMs(21, () => run(session, 1, 'true')),
    step: await step('true'),
    ...(access === 'read_write' && {
      writingStep: await step('echo >> /mnt/memory/notes/topic-0/note-0.md'),
    }),
  };
}

try {
  const { id: agent } = await client.json('POST', '/v1/agents', {
    name: 'bench',
    model: 'default',
    max_turns: 2 * STEPS,
    tools: [
      {
        type: 'agent_toolset_20260401',
        default_config: { permission_policy: { type: 'always_allow' } },
      },
    ],
  });
  const [small, full] = [await newStore(20), await newStore(2000)];
  console.table(await timeRoutes(full));
  console.table({
    'no store': await timeTurns(agent),
    '20, read-write': await timeTurns(agent, small, 'read_write'),
    '2,000, read-write': await timeTurns(agent, full, 'read_write'),
    '2,000, read-only': await timeTurns(agent, full, 'read_only'),
  });
} finally {
  await server.stop();
  model.kill();
}
