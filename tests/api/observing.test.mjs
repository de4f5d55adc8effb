import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { bash } from '../support/model.mjs';
import { cli } from '../support/server.mjs';
import { ownStack, PROVIDER_KEY, sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

const MIB = 1 << 20;
const logs = async (api, query = '') => (await api.get(`/v1/x/logs?${query}`)).data;
const logged = (api, query) => until(async () => (await logs(api, query))[0], query);

async function scrape(api) {
  const text = await (await api.raw('GET', '/v1/x/metrics')).text();
  for (const line of text.trimEnd().split('\n'))
    assert.match(line, /^(# (HELP|TYPE) \w+ .+|\w+(\{(\w+="[^"]*",?)+\})? [-+.\de]+)$/);
  const samples = [...text.matchAll(/^([^#].*) (\S+)$/gm)];
  return Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
}

describe('the log', () => {
  const stack = sharedStack();

  it('has a line for a write and for a refusal, under the id that the client got', async () => {
    const { api } = stack;
    const created = await api.raw('POST', '/v1/sessions', { agent: 'agent_assistant' });
    const line = await logged(api, `q=${created.headers.get('request-id').toUpperCase()}`);
    assert.deepEqual(
      [line.level, line.process, line.method, line.route, line.status, line.session_id],
      ['info', 'pool', 'POST', '/v1/sessions', 200, (await created.json()).id],
    );
    assert.equal(JSON.parse(line.line).request_id, line.request_id);

    const refused = await api.raw('GET', '/v1/agents/agent_none');
    assert.equal((await logged(api, `q=${refused.headers.get('request-id')}`)).status, 404);
    assert.deepEqual(await logs(api, 'q=/v1/x/logs'), []);
  });

  it('holds nothing that a client, a model or a command wrote', async () => {
    const { api, model } = stack;
    const session = await api.session({ system: 'PRIVATE' });
    await session.say(model.scriptFor('PRIVATE', bash('echo PRIVATE'), 'PRIVATE'));
    await api.raw('POST', '/v1/agents', { PRIVATE: 1 });
    await api.raw('GET', '/v1/agents/PRIVATE?PRIVATE=1');
    const last = await api.raw('GET', '/PRIVATE');
    await logged(api, `q=${last.headers.get('request-id')}`);
    await logged(api, 'q=turn+completed');
    assert.deepEqual(await logs(api, 'q=private'), []);
    assert.deepEqual(await logs(api, `q=${PROVIDER_KEY}`), []);
  });

  it('is filtered by level and time, and cut to its latest lines', async () => {
    const { api, model } = stack;
    const session = await api.session();
    await session.say(model.script({ status: 401 }));
    const failure = await logged(api, 'level=warn&q=turn+failed');
    assert.equal(failure.session_id, session.id);
    assert.equal((await api.get(`/v1/x/runs/${failure.run_id}`)).status, 'failed');
    assert.ok((await logs(api, 'level=warn')).every(({ level }) => level === 'warn'));

    const page = await api.get('/v1/x/logs?limit=1&level=warn');
    assert.deepEqual([page.data, page.has_more], [[failure], true]);
    assert.deepEqual(await logs(api, `since=${failure.time}&q=turn+failed`), [failure]);
    assert.deepEqual(await logs(api, 'since=2999-01-01T00:00:00Z'), []);
    await api.refused(400, /level must be one of/, 'GET', '/v1/x/logs?level=loud');
  });

  it('is rotated when it is full, keeps five files, and is searched across them', async (t) => {
    const { api, server } = await ownStack(t);
    const file = path.join(server.state, 'logs/runtime.log');
    for (const age of [1, 2, 3, 4]) fs.writeFileSync(`${file}.${age}`, `was ${age}\n`);
    fs.appendFileSync(file, 'not a line of ours\n'.repeat(MIB));
    await until(() => fs.statSync(`${file}.1`).size > MIB);

    await until(async () => {
      await (await api.session()).say('Hello.');
      return fs.existsSync(file) && /"pool"[^]*"runner"/.test(fs.readFileSync(file, 'utf8'));
    });
    assert.equal(fs.readdirSync(path.dirname(file)).length, 5);
    assert.equal(fs.readFileSync(`${file}.4`, 'utf8'), 'was 3\n');
    assert.equal((await logs(api, 'q=Listening')).length, 1);
  });

  it('has reads too at the level debug, and an unknown level is refused', async (t) => {
    const { api, server } = await ownStack(t, { env: { MANAGED_AGENTS_LOG_LEVEL: 'DEBUG' } });
    await api.get('/v1/agents');
    assert.equal((await logged(api, 'q=GET+/v1/agents')).level, 'debug');
    const env = { MANAGED_AGENTS_LOG_LEVEL: 'loud' };
    const { stderr } = await cli(['start', '--port', '0'], { cwd: server.workspace, env });
    assert.match(stderr, /LOG_LEVEL must be debug, info, warn or error/);
  });
});

describe('metrics', () => {
  it('add up the requests of every process, also of those that were replaced', async (t) => {
    const { api, server } = await ownStack(t, { crashes: true });
    const name = 'http_requests_total{method="GET",route="/v1/agents/{agent_id}",status="2xx"}';
    await Promise.all(Array.from({ length: 100 }, () => api.get('/v1/agents/agent_assistant')));
    await api.raw('GET', '/v1/agents/agent_none');
    await api.raw('GET', '/nowhere');
    await until(async () => {
      const metrics = await scrape(api);
      return metrics[name] === 100 && metrics.http_errors_total === 2;
    });

    const pool = server.processes('ma-pool');
    for (const { pid } of pool) process.kill(pid, 'SIGKILL');
    await until(() => server.output.match(/ma-pool ended/g)?.length === pool.length);
    const metrics = await scrape(api);
    assert.equal(metrics[name], 100);
    assert.equal(metrics.managed_agents_replaced_processes_total, pool.length);
    assert.ok(metrics.http_request_duration_ms_count >= 102);
    assert.equal(
      metrics['http_request_duration_ms_bucket{le="+Inf"}'],
      metrics.http_request_duration_ms_count,
    );
  });

  it('count turns, tokens, cost, streams and the queue', async (t) => {
    const { api, model } = await ownStack(t);
    const price = { provider: 'openai_compatible', model: 'scripted', input: 1000, output: 0 };
    await api.post('/v1/x/prices', price);
    const session = await api.session({});
    await session.say(model.script(bash('true'), 'done'));
    await session.say(model.script({ status: 401 }));
    await api.post('/v1/x/runner/drain');
    const stream = await session.begin('Wait.');

    const expected = {
      managed_agents_turns_total: 2,
      managed_agents_failed_turns_total: 1,
      managed_agents_model_requests_total: 3,
      managed_agents_input_tokens_total: 200,
      managed_agents_cost_dollars_total: 0.2,
      managed_agents_open_streams: 1,
      managed_agents_run_limit: 0,
      'managed_agents_runs{status="queued"}': 1,
      'managed_agents_sandboxes{status="idle"}': 1,
    };
    await until(async () => {
      const metrics = await scrape(api);
      return Object.entries(expected).every(([name, value]) => metrics[name] === value);
    });
    stream.close();

    const { sessions, work_queue } = await api.get('/v1/x/metrics/summary');
    assert.deepEqual([sessions.total, sessions.by_status.running, work_queue.queued], [1, 1, 1]);
    for (const interval of ['hour', 'day']) {
      const { data } = await api.get(`/v1/x/activity?interval=${interval}`);
      const sum = (figure) => data.reduce((total, period) => total + period[figure], 0);
      const figures = ['turns', 'failed_turns', 'failed_model_requests', 'cost_nano_usd'];
      assert.deepEqual(figures.map(sum), [2, 1, 1, 2e8]);
      assert.match(data[0].start, interval === 'day' ? /T00:00:00.000Z$/ : /:00:00.000Z$/);
    }
    assert.deepEqual(
      (await api.get('/v1/x/activity?created_at[gte]=2999-01-01T00:00:00Z')).data,
      [],
    );
  });
});

describe('the server', () => {
  const stack = sharedStack();

  it('describes itself and its workspace, without its key', async () => {
    const runtime = await stack.api.get('/v1/x/runtime');
    assert.deepEqual(runtime.model, {
      name: 'scripted',
      provider: 'openai_compatible',
      problem: null,
    });
    assert.deepEqual(
      [runtime.agents_loaded, runtime.auth_enabled, runtime.sandbox_providers],
      [1, false, ['local']],
    );
    assert.ok(runtime.database_bytes > 0 && runtime.disk_free_bytes > 0);
    assert.ok(!JSON.stringify(runtime).includes(PROVIDER_KEY));

    const workspace = await stack.api.get('/v1/x/workspace');
    assert.equal(workspace.root, stack.server.workspace);
    for (const place of ['dataDir', 'databasePath', 'agentsDir', 'configPath', 'logFile'])
      assert.ok(fs.existsSync(workspace[place]), place);
  });
});
