// The key that secrets are sealed with: losing it, choosing it and rotating it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ofType } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { ownStack, PROVIDER_KEY } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const ROTATE = '/v1/x/secrets/rotate';
const [FIRST, SECOND, THIRD] = ['first', 'second', 'third'].map((n) => `the-${n}-sealing-key`);
const LOST = /sealed with a key that is not here.*MANAGED_AGENTS_SECRET_KEY.*--forget-secrets/;
const withKey = (key) => ({ MANAGED_AGENTS_SECRET_KEY: key });
const keyFile = (server) => path.join(server.state, 'secrets.key');

/** A stack whose provider key is nowhere but in the database. */
async function sealedStack(t, options) {
  const stack = await ownStack(t, options);
  const { revision, saved_config: config } = await stack.api.get('/v1/x/settings');
  config.loop_engine.options.default_max_steps = 50;
  await stack.api.json('PUT', '/v1/x/settings', { revision, config });
  stack.server.write('.managed-agents/config.yaml', '');
  return stack;
}

async function assertOpens({ api, model }) {
  const events = await (await api.session()).say('Hello');
  assert.deepEqual(ofType(events, 'session.error'), []);
  assert.equal(model.requests.at(-1).headers.authorization, `Bearer ${PROVIDER_KEY}`);
}

test('a missing or wrong key file stops the start, and nothing is replaced', async (t) => {
  const stack = await sealedStack(t);
  const { server } = stack;
  const key = fs.readFileSync(keyFile(server), 'utf8');
  assert.equal(fs.statSync(keyFile(server)).mode & 0o777, 0o600);

  fs.rmSync(keyFile(server));
  await assert.rejects(server.restart(), LOST);
  assert.ok(!fs.existsSync(keyFile(server)));

  server.output = '';
  fs.writeFileSync(keyFile(server), 'wrong\n');
  await assert.rejects(server.start(), LOST);
  assert.equal(fs.readFileSync(keyFile(server), 'utf8'), 'wrong\n');

  fs.writeFileSync(keyFile(server), key.replace('\n', '\r\n'));
  await server.start();
  await assertOpens(stack);
});

test('--forget-secrets erases only secrets whose key is lost', async (t) => {
  const stack = await sealedStack(t);
  const { api, server } = stack;
  server.args = ['--forget-secrets'];
  await server.restart();
  await assertOpens(stack);

  fs.rmSync(keyFile(server));
  await server.restart();
  const [{ error }] = ofType(await (await api.session()).say('Hello'), 'session.error');
  assert.match(error.message, /api_key stands for a stored key, and there is none/);

  const { revision, saved_config: config } = await api.get('/v1/x/settings');
  config.model.api_key = PROVIDER_KEY;
  await api.json('PUT', '/v1/x/settings', { revision, config });
  await assertOpens(stack);
});

test('the variable takes over from the file, and is then needed', async (t) => {
  const stack = await sealedStack(t);
  const { server } = stack;
  server.env = withKey(FIRST);
  await server.restart();
  await assertOpens(stack);
  assert.equal(fs.readFileSync(keyFile(server), 'utf8'), '');

  await server.stop();
  for (server.env of [{}, withKey(SECOND)]) {
    server.output = '';
    await assert.rejects(server.start(), LOST);
  }
  server.env = withKey(FIRST);
  await server.start();
  await assertOpens(stack);
});

test('the variable reaches neither nginx, a sandbox nor the disk', async (t) => {
  const stack = await sealedStack(t, { env: withKey(FIRST) });
  const { api, server } = stack;
  const [{ text }] = await stack.tools(await api.session(), bash('env; cat /proc/*/environ'));
  assert.match(text, /PATH=/);
  assert.ok(!text.includes(FIRST));

  const [nginx] = server.processes('nginx');
  assert.ok(!fs.readFileSync(`/proc/${nginx.pid}/environ`).includes(FIRST));
  assert.ok(!fs.existsSync(keyFile(server)));
  for (const name of ['data.db', 'data.db-wal', 'logs/runtime.log']) {
    const bytes = fs.readFileSync(path.join(server.state, name));
    assert.ok(!bytes.includes(FIRST) && !bytes.includes(PROVIDER_KEY), name);
  }
});

test('turns go on through rotations, and the old key then opens nothing', async (t) => {
  const stack = await sealedStack(t);
  const { api, server, model } = stack;
  const oldKey = fs.readFileSync(keyFile(server), 'utf8');
  const held = gate();
  const running = (await api.session()).say(
    model.script({ text: ['a', held], ...bash('true') }, 'end'),
  );
  await until(() => model.requests.length);

  const ids = new Set();
  for (let round = 0; round < 10; round++) {
    const [ring] = await Promise.all([api.post(ROTATE), assertOpens(stack), assertOpens(stack)]);
    ids.add(ring.key_id);
  }
  assert.equal(ids.size, 10);
  assert.match((await server.cli(['secrets', 'rotate'])).stdout, /sealed with key [0-9a-f]{16}/);
  await api.refused(400, /only for a server with/, 'POST', ROTATE, { secret_key: FIRST });
  held.open('b');
  assert.equal((await running).at(-1).stop_reason.type, 'end_turn');

  await server.restart();
  const newKey = fs.readFileSync(keyFile(server), 'utf8');
  assert.match(newKey, /^\S+\n$/);
  fs.writeFileSync(keyFile(server), oldKey);
  await assert.rejects(server.restart(), LOST);
  fs.writeFileSync(keyFile(server), newKey);
  await server.start();
  await assertOpens(stack);
});

test("the command takes the variable's next value from the environment or its input", async (t) => {
  const stack = await sealedStack(t, { env: withKey(FIRST) });
  const { api, server } = stack;
  const rotate = (args, options) => server.cli(['secrets', 'rotate', ...args], options);
  assert.match((await rotate([])).stderr, /MANAGED_AGENTS_NEW_SECRET_KEY, or with --stdin/);
  assert.match((await rotate(['--stdin'], { input: 'short' })).stderr, /at least 16/);
  assert.equal((await rotate([SECOND])).code, 2);
  assert.equal((await rotate([], { env: { MANAGED_AGENTS_NEW_SECRET_KEY: SECOND } })).code, 0);
  assert.equal((await rotate(['--stdin'], { input: `${THIRD}\r\n` })).code, 0);
  await assertOpens(stack);

  // It comes back although its own environment still has the first key.
  await api.raw('POST', '/v1/x/restart');
  await until(() => server.output.match(/URL:/g).length === 2);
  await assertOpens(stack);

  await assert.rejects(server.restart(), LOST);
  server.env = withKey(THIRD);
  await server.start();
  await assertOpens(stack);
  assert.ok(!server.output.includes(THIRD));
});

test('a server that is killed among rotations starts with its secrets whole', async (t) => {
  const stack = await sealedStack(t, { crashes: true });
  const { api, server } = stack;
  for (let round = 0; round < 5; round++) {
    const rotations = Array.from({ length: 20 }, () => api.post(ROTATE));
    const settled = Promise.allSettled(rotations);
    await rotations[round];
    await server.restart('SIGKILL');
    await settled;
    api.problems.length = 0; // nginx answers for the requests that were cut off
    await assertOpens(stack);
  }
});
