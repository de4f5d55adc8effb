// POST /v1/x/restart.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ownStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const RESTART = '/v1/x/restart';
const starts = (server) => server.output.match(/URL:/g).length;

/** Resolves once the model is in the middle of a reply, which `held` lets go on. */
async function beginHeldTurn({ api, model }) {
  const held = gate();
  const turn = (await api.session()).say(model.script({ text: ['a', held] }));
  await until(() => model.requests.length);
  return { held, turn };
}

test('a restart lets a turn finish, reads config.yaml and keeps its port and flags', async (t) => {
  const stack = await ownStack(t, { args: ['--log-file', 'chosen.log'] });
  const { api, server, model } = stack;
  const [runner] = server.processes('ma-runner');
  const { held, turn } = await beginHeldTurn(stack);
  const config = { model: { provider: 'openai_compatible', base_url: model.url, id: 'next' } };
  server.write('.managed-agents/config.yaml', JSON.stringify(config));

  const response = await api.raw('POST', RESTART);
  assert.equal(response.status, 202);
  assert.deepEqual(await response.json(), { restarting: true, status: 'scheduled' });
  await api.raw('POST', RESTART); // asking twice hurries nothing
  held.open('b');
  assert.equal((await turn).at(-1).stop_reason.type, 'end_turn');

  await until(() => starts(server) === 2);
  assert.notEqual(server.processes('ma-runner')[0].pid, runner.pid);
  assert.match(server.processes('ma-runner')[0].command, /chosen\.log/);
  await (await api.session()).say('Hello');
  assert.deepEqual(
    model.requests.map(({ body }) => body.model),
    ['scripted', 'next'],
  );
});

test('a restart is refused while config.yaml is wrong', async (t) => {
  const { api, server } = await ownStack(t);
  server.write('.managed-agents/config.yaml', 'model:\n  provider: acme\n');
  await api.refused(400, /Not restarted.*line 2: model.provider/, 'POST', RESTART);
  assert.equal((await api.get('/v1/x/health')).status, 'healthy');
});

test('a server that is told to stop during a restart stays stopped', async (t) => {
  const stack = await ownStack(t);
  const { held, turn } = await beginHeldTurn(stack);
  await stack.api.raw('POST', RESTART);
  const stopped = stack.server.stop();
  held.open('b');
  assert.equal((await turn).at(-1).stop_reason.type, 'end_turn');
  assert.equal(await stopped, 0);
  assert.equal(starts(stack.server), 1);
});

test('a restart is refused while the key file lacks the current key', async (t) => {
  const { api, server } = await ownStack(t);
  server.write('.managed-agents/secrets.key', '');
  await api.refused(400, /lacks the current key/, 'POST', '/v1/x/restart', {});
  await api.post('/v1/x/secrets/rotate', {});
  await server.restart();
});
