// Times the usage reports through nginx, with a million model requests recorded.
//
//   node tests/bench/usage-report.mjs
//
// The requests are written straight into the database of a stopped server, with the totals that
// recording them one by one would have left: 365 days, 50 agents, 20 models and 100,000 sessions.
import assert from 'node:assert/strict';
import path from 'node:path';
import { execute, Server } from '../support/server.mjs';
import { Client } from './client.mjs';

const [REQUESTS, SESSIONS, AGENTS, MODELS, DAYS] = [1_000_000, 100_000, 50, 20, 365];
const ROUNDS = 30;
const GOAL_MS = 50;

const upTo = (count) =>
  `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;
const totals = (account, subject) => `
  INSERT INTO total SELECT 1, ${account}, ${subject}, c.created_at / 86400000, count(*), count(*),
    0, 0, 0, sum(c.input_tokens), sum(c.output_tokens), sum(c.cache_read_tokens),
    sum(c.cache_write_tokens), sum(c.nano_usd)
  FROM charge c JOIN session s ON s.pk = c.session_pk GROUP BY 3, 4;`;
const FILL = `
  BEGIN;
  ${upTo(MODELS)} INSERT INTO model SELECT i, 'vendor/model-' || i FROM n;
  ${upTo(SESSIONS)} INSERT INTO session
    (pk, project_id, id, agent_pk, agent_version_pk, metadata, created_at, updated_at)
    SELECT i, 1, 'sesn_' || i, 1 + i % ${AGENTS}, 1 + i % ${AGENTS}, '{}', 0, 0 FROM n;
  ${upTo(REQUESTS)} INSERT INTO charge
    SELECT i, 1, 1 + (i - 1) / ${REQUESTS / SESSIONS}, 1 + i % ${MODELS}, 'sevt_' || i,
      unixepoch() * 1000 - (${REQUESTS} - i) * ${Math.floor((DAYS * 86_400_000) / REQUESTS)},
      2, 1, i % 5000, i % 700, i % 90000, i % 3000, i % 50000000 FROM n;
  ${totals(0, '0 + 0')} ${totals(1, 's.agent_pk')} ${totals(3, 'c.model_pk')} ${totals(4, 's.pk')}
  COMMIT;`;

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const REPORTS = [
  '?limit=1000',
  '?group_by=agent',
  '?group_by=model',
  '?group_by=session',
  '?group_by=session&limit=1000',
  `?group_by=session&created_at[lt]=${daysAgo(DAYS - 5)}`,
  `?group_by=session&created_at[lt]=${daysAgo(2 * DAYS)}`,
  '?agent_id=agent_assistant&limit=1000',
  '?session_id=sesn_5',
  '/requests?limit=1000',
  '/requests?session_id=sesn_5',
];

async function fill(server) {
  const client = new Client(server.url);
  for (let count = 1; count < AGENTS; count++)
    await client.json('POST', '/v1/agents', { name: `agent ${count}`, model: 'default' });
  await server.stop();
  const filled = await execute('sqlite3', ['-bail', path.join(server.state, 'data.db')], {
    input: FILL,
  });
  assert.equal(filled.code, 0, filled.stderr);
  await server.start();
}

async function time(client, query) {
  const times = [];
  let rows;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    rows = (await client.json('GET', `/v1/x/usage${query}`)).data.length;
    times.push(Number((performance.now() - start).toFixed(1)));
  }
  times.sort((a, b) => a - b);
  return { query, rows, medianMs: times[ROUNDS / 2], worstMs: times.at(-1) };
}

const server = await new Server().start();
try {
  await fill(server);
  const client = new Client(server.url);
  const { data } = await client.json('GET', '/v1/x/usage?group_by=model');
  assert.equal(
    data.reduce((sum, row) => sum + row.requests, 0),
    REQUESTS,
  );

  const results = [];
  for (const query of REPORTS) results.push(await time(client, query));
  console.table(results);
  process.exitCode = results.every(({ medianMs }) => medianMs < GOAL_MS) ? 0 : 1;
} finally {
  await server.stop();
}
