import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import {
  confirm,
  errorsOf,
  ofType,
  Session,
  textOf,
  toolset,
  userMessage,
} from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const runner = (api) => api.get('/v1/x/runner');
const runsOf = async (session) =>
  (await session.api.get(`/v1/x/runs?kind=turn&session_id=${session.id}`)).data;
const runnerShows = (api, probe) =>
  until(async () => {
    const state = await runner(api);
    return probe(state) && state;
  }, probe.toString());

async function setLimits(api, { runs = 2000, sandboxes = 512 }) {
  const { revision, saved_config: config } = await api.get('/v1/x/settings');
  config.loop_engine.options.max_concurrent_runs = runs;
  config.sandbox.options.max_sandboxes = sandboxes;
  await api.json('PUT', '/v1/x/settings', { revision, config });
}

/** Starts a turn that the model holds, after `steps`, until `release()`. */
async function hold({ api, model }, agent = 'agent_assistant', ...steps) {
  const session = new Session(api, (await api.post('/v1/sessions', { agent })).id);
  const [asked, released] = [gate(), gate()];
  const turn = { session, asked, release: () => released.open('done') };
  const wait = () => {
    turn.wasAsked = true;
    asked.open();
    return released;
  };
  await session.send(userMessage(model.script(...steps, wait)));
  return turn;
}

describe('the limit on runs', () => {
  it('queues turns beyond it, and gives a free slot to the agent that has none', async (t) => {
    const stack = await ownStack(t, { limits: { max_concurrent_runs: 2 } });
    const { api } = stack;
    const greedy = [];
    for (let count = 1; count <= 5; count++) {
      greedy.push(await hold(stack));
      if (count <= 2) await greedy.at(-1).asked;
    }
    const modest = await hold(stack, (await api.agent()).id);

    const state = await runnerShows(api, ({ runs }) => runs.oldest_queued_ms > 100);
    assert.deepEqual([state.runs.running, state.runs.queued], [2, 4]);
    assert.equal(state.limits.max_concurrent_runs, 2);
    assert.equal((await api.get('/v1/x/runs?statuses[]=queued')).data.length, 4);

    greedy[0].release();
    await modest.asked;
    assert.equal(greedy.filter((turn) => turn.wasAsked).length, 2);
    greedy[1].release();
    await greedy[2].asked;
    assert.ok(!greedy[3].wasAsked);

    await setLimits(api, { runs: 10 });
    await greedy[4].asked;
    for (const turn of [...greedy, modest]) turn.release();
    assert.equal((await runnerShows(api, ({ runs }) => !runs.running)).runs.oldest_queued_ms, null);
  });

  it('never holds up an interrupt, a stop or a deletion', async (t) => {
    const stack = await ownStack(t, { limits: { max_concurrent_runs: 1 } });
    const running = await hold(stack);
    await running.asked;
    const [interrupted, stopped] = [await hold(stack), await hold(stack)];

    await interrupted.session.send({ type: 'user.interrupt' });
    await interrupted.session.settled();
    assert.equal((await stack.api.post(`${stopped.session.path}/stop`)).status, 'idle');
    await stack.api.json('DELETE', stopped.session.path);
    await runnerShows(stack.api, ({ runs }) => runs.queued === 0 && runs.running === 1);
    assert.equal(stack.model.requests.length, 1);
    running.release();
  });

  it('is never passed by a burst, all of which is served', async (t) => {
    const { api, model } = await ownStack(t, { limits: { max_concurrent_runs: 3 } });
    let [open, most] = [0, 0];
    model.fallback = async () => {
      most = Math.max(most, ++open);
      await runner(api);
      open--;
      return 'done';
    };
    const sessions = await Promise.all(Array.from({ length: 60 }, () => api.session()));
    for (const events of await Promise.all(sessions.map((session) => session.say('Go.'))))
      assert.equal(events.at(-1).stop_reason.type, 'end_turn');
    assert.ok(most <= 3, `${most} at once`);
  });
});

describe('a drain', () => {
  it('lets running turns finish, and holds others across a restart until a resume', async (t) => {
    const stack = await ownStack(t);
    const { api, server } = stack;
    const running = await hold(stack);
    await running.asked;

    assert.equal((await api.post('/v1/x/runner/drain')).status, 'draining');
    const held = await hold(stack);
    running.release();
    assert.equal((await runnerShows(api, ({ status }) => status === 'drained')).runs.queued, 1);
    assert.equal((await runsOf(running.session))[0].status, 'completed');

    await server.restart();
    assert.match(server.output, /The runner is drained/);
    await runnerShows(api, ({ status, runs }) => status === 'drained' && runs.queued === 1);
    assert.ok(!held.wasAsked);

    assert.equal((await api.post('/v1/x/runner/resume')).status, 'running');
    held.release();
    assert.equal((await held.session.settled()).at(-1).stop_reason.type, 'end_turn');
  });

  it('lets a turn finish whose runner has crashed', async (t) => {
    const stack = await ownStack(t, { crashes: true });
    const turn = await hold(stack);
    await turn.asked;
    await stack.api.post('/v1/x/runner/drain');
    process.kill(stack.server.processes('ma-runner')[0].pid, 'SIGKILL');
    assert.equal((await turn.session.settled()).at(-1).stop_reason.type, 'end_turn');
    await runnerShows(stack.api, ({ status }) => status === 'drained');
  });
});

describe('the limit on sandboxes', () => {
  it('makes a command wait for one, takes an idle one away, and keeps its files', async (t) => {
    const stack = await ownStack(t);
    const { api } = stack;
    await setLimits(api, { sandboxes: 1 });
    const agent = (await api.agent()).id;
    const listed = async () =>
      (await api.get('/v1/x/runner/sandboxes')).data.map((box) => [box.session_id, box.status]);

    const first = await hold(stack, agent, bash('echo kept > note'));
    await first.asked;
    const second = await hold(stack, agent, bash('true'));
    await runnerShows(api, ({ sandboxes }) => sandboxes.wanted === 1);
    const third = await hold(stack, agent, bash('true'));
    await runnerShows(api, ({ sandboxes }) => sandboxes.wanted === 2 && sandboxes.busy === 1);
    assert.deepEqual(await listed(), [[first.session.id, 'busy']]);

    await third.session.send({ type: 'user.interrupt' });
    const [result] = ofType(await third.session.settled(), 'agent.tool_result');
    assert.match(textOf(result), /not run.*waited for a sandbox/);

    first.release();
    await second.asked;
    second.release();
    await runnerShows(api, ({ sandboxes }) => sandboxes.idle === 1 && !sandboxes.busy);
    assert.deepEqual(await listed(), [[second.session.id, 'idle']]);
    assert.match((await stack.tools(first.session, bash('cat note')))[0].text, /kept/);
  });
});

describe('a run', () => {
  const stack = sharedStack();
  const refusedRetry = async (run, pattern) => {
    const error = await stack.api.refused(409, pattern, 'POST', `/v1/x/runs/${run.id}/retry`);
    assert.equal(error.code, 'run_not_retryable');
  };

  it('can be cancelled once, and then retried with no new message', async () => {
    const { api } = stack;
    const { session, asked } = await hold(stack);
    await asked;
    const [run] = await runsOf(session);
    await refusedRetry(run, /has not finished/);

    await api.post(`/v1/x/runs/${run.id}/cancel`);
    await session.settled();
    const error = await api.refused(409, /cancelled/, 'POST', `/v1/x/runs/${run.id}/cancel`);
    assert.equal(error.code, 'run_finished');

    const retry = await api.post(`/v1/x/runs/${run.id}/retry`);
    const events = await session.settled();
    assert.equal(ofType(events, 'user.message').length, 1);
    assert.equal(textOf(ofType(events, 'agent.message')[0]), 'done');
    const [latest] = await runsOf(session);
    assert.deepEqual([latest.id, latest.status], [retry.id, 'completed']);
    assert.deepEqual(latest.usage, { input_tokens: 100, output_tokens: 10, cost_nano_usd: 0 });
    await refusedRetry(run, /has had another/);
    await refusedRetry(latest, /was completed/);
  });

  it('that failed goes on after its last command, which is not run again', async () => {
    const session = await stack.api.session({});
    const failed = await session.say(
      stack.model.script(bash('echo once >> log'), { status: 401 }, bash('cat log')),
    );
    assert.equal(errorsOf(failed).length, 1);
    await stack.api.post(`/v1/x/runs/${(await runsOf(session))[0].id}/retry`);
    const results = ofType(await session.settled(), 'agent.tool_result');
    assert.equal(textOf(results[1]).trim(), 'once');
  });

  it('that waits for an approval can be cancelled, and a late answer runs nothing', async () => {
    const session = await stack.api.session({ tools: [toolset('always_ask')] });
    const [use] = ofType(await session.say(stack.model.script(bash('true'))), 'agent.tool_use');
    await stack.api.post(`/v1/x/runs/${(await runsOf(session))[0].id}/cancel`);
    await until(async () => (await runsOf(session))[0].status === 'cancelled');
    await session.send(confirm(use.id, 'allow'));
    const results = ofType(await session.settled(), 'agent.tool_result');
    assert.match(results.map(textOf).join(), /^The call was not run[^,]*, because[^,]*$/);
  });

  it('is not retried where the model has nothing to answer, or the session is gone', async () => {
    const session = await stack.api.session();
    await session.say(stack.model.script({ text: 'half', stop: 'length' }));
    const [run] = await runsOf(session);
    await refusedRetry(run, /last word/);
    await stack.api.post(`${session.path}/archive`);
    await refusedRetry(run, /archived/);
    await stack.api.json('DELETE', session.path);
    await refusedRetry(run, /has had another/);
    await stack.api.refused(404, /run_none/, 'POST', '/v1/x/runs/run_none/cancel');
  });
});
