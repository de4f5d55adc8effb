// Times search through nginx, over 100,000 messages.
//
//   node tests/bench/search.mjs
//
// The messages are written straight into the database of a stopped server, which indexes them when
// it starts. They have 10 to 150 words out of 50,000, as often as Zipf's law says, and one in ten
// is in Chinese. Sessions are created all the while, to show what indexing costs a writer.
import assert from 'node:assert/strict';
import path from 'node:path';
import { execute, Server } from '../support/server.mjs';
import { until } from '../support/wait.mjs';
import { Client } from './client.mjs';
import { cpuMs } from './process-tree.mjs';

const [MESSAGES, SESSIONS, WORDS, CHARACTERS] = [100_000, 5000, 50_000, 3000];
const ROUNDS = 20;
const GOAL_MS = 50;
const COMMON = ['the', 'of', 'and', 'to', 'a', 'in', 'is', 'that', 'it', 'this'];
const SYLLABLES = 'ka re to mi su lo pe an vi do ne ri ba go fu el th st or'.split(' ');

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const zipf = (count) => Math.floor(count ** random()) - 1;
const spell = (rank) => [...rank.toString(19)].map((digit) => SYLLABLES[parseInt(digit, 19)]);
const word = (rank) => COMMON[rank] ?? spell(rank).join('');
const character = (rank) => String.fromCodePoint(0x4e00 + rank);

function message(pk) {
  const length = 10 + Math.floor(random() * 141);
  const text =
    pk % 10
      ? Array.from({ length }, () => word(zipf(WORDS))).join(' ')
      : Array.from({ length }, () => character(zipf(CHARACTERS))).join('');
  const [session, type] = [1 + (pk % SESSIONS), pk % 3 ? 'agent.message' : 'user.message'];
  const content = [{ type: 'text', text: pk === MESSAGES ? 'caughtup' : text }];
  return `INSERT INTO event VALUES (${pk}, ${session}, ${pk}, ${session}, 'sevt_${pk}', '${type}',
    1, FALSE, '${JSON.stringify({ type, content })}');`;
}

const SESSIONS_SQL = `
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${SESSIONS})
  INSERT INTO session (pk, project_id, id, agent_pk, agent_version_pk, metadata, created_at, updated_at)
    SELECT i, 1, 'sesn_' || i, 1, 1, '{}', 1, 1 FROM n;
  INSERT INTO thread (pk, session_pk, id, agent_name, created_at, updated_at)
    SELECT pk, pk, 'sthr_' || pk, 'assistant', 1, 1 FROM session;`;

const QUERIES = [
  { q: 'the' },
  { q: 'the', limit: 100 },
  { q: 'the', page: 'page_dn500' },
  { q: 'the', session_id: 'sesn_7' },
  { q: 'the', agent_id: 'agent_assistant' },
  { q: 'the of and to' },
  { q: '"of the"' },
  { q: '"this that it is"' },
  { q: `the ${word(40_000)}` },
  { q: word(40_000) },
  { q: `${word(300).slice(0, 3)}*` },
  { q: 'the*' },
  { q: character(0) + character(1) },
  { q: 'absent' },
];

async function timed(action) {
  const start = performance.now();
  await action();
  return Number((performance.now() - start).toFixed(1));
}

const percentile = (times, share) =>
  times.sort((a, b) => a - b)[Math.floor((times.length - 1) * share)];

async function fill(server) {
  await server.stop();
  const messages = Array.from({ length: MESSAGES }, (_, index) => message(index + 1));
  const filled = await execute('sqlite3', ['-bail', path.join(server.state, 'data.db')], {
    input: `BEGIN; ${SESSIONS_SQL} ${messages.join('\n')} COMMIT;`,
  });
  assert.equal(filled.code, 0, filled.stderr);
  await server.start();
}

async function writeUntilIndexed(client) {
  const create = () => client.json('POST', '/v1/sessions', { agent: 'agent_assistant' });
  const times = [];
  const indexingMs = await timed(async () => {
    while (!(await client.json('GET', '/v1/x/search?q=caughtup')).data.length)
      times.push(await timed(create));
  });
  return { indexingMs, writeMedianMs: percentile(times, 0.5), writeP99Ms: percentile(times, 0.99) };
}

/** Until the index has been rewritten without the session's words. */
async function erase(server, client) {
  const database = path.join(server.state, 'data.db');
  const query = 'SELECT scrubs AND NOT is_scrubbing FROM search_progress';
  await client.json('DELETE', '/v1/sessions/sesn_9');
  await until(async () => (await execute('sqlite3', ['-readonly', database, query])).stdout > 0);
}

async function time(client, query) {
  const url = `/v1/x/search?${new URLSearchParams(query)}`;
  const times = [];
  let rows;
  for (let round = 0; round < ROUNDS; round++)
    times.push(await timed(async () => (rows = (await client.json('GET', url)).data.length)));
  return {
    query: Object.values(query).join(', '),
    rows,
    medianMs: percentile(times, 0.5),
    worstMs: percentile(times, 1),
  };
}

const server = await new Server().start();
try {
  await fill(server);
  const client = new Client(server.url);
  const indexing = await writeUntilIndexed(client);
  console.table([{ ...indexing, runnerCpuMs: cpuMs(server.processes('ma-runner')[0].pid) }]);

  const results = [];
  for (const query of QUERIES) results.push(await time(client, query));
  console.table(results);
  console.table([{ erasingMs: await timed(() => erase(server, client)) }]);
  process.exitCode = results.every(({ medianMs }) => medianMs < GOAL_MS) ? 0 : 1;
} finally {
  await server.stop();
}
