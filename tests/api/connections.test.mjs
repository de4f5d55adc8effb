import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { ofType } from '../support/api.mjs';
import { Gateway } from '../support/gateway.mjs';
import { bash } from '../support/model.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

const PROVIDERS = '/v1/x/providers';

describe('connections to providers', () => {
  const stack = sharedStack();

  async function add(t, name) {
    const gateway = await Gateway.start(t, stack.model, `key-of-${name}`);
    return { gateway, provider: await stack.api.post(PROVIDERS, gateway.provider(name)) };
  }

  const say = async (model) => (await stack.api.session({ model })).say('Hello');

  test('each has its own server and key, which an agent picks by name', async (t) => {
    const [first, second] = [await add(t, 'first'), await add(t, 'second')];
    await say('second/large');
    assert.equal(stack.model.requests.at(-1).body.model, 'large');
    await say('first/small');
    assert.deepEqual(first.gateway.seen, ['key-of-first']);
    assert.deepEqual(second.gateway.seen, ['key-of-second']);

    assert.equal(first.provider.api_key, '********');
    assert.deepEqual(await stack.api.get(`${PROVIDERS}/first`), first.provider);
    assert.deepEqual(await stack.api.get(`${PROVIDERS}/${first.provider.id}`), first.provider);
    assert.deepEqual((await stack.api.get(PROVIDERS)).data, [second.provider, first.provider]);
  });

  test('a new key applies to the next turn', async (t) => {
    const { gateway, provider } = await add(t, 'rotated');
    gateway.key = 'the-next-key';
    const rotated = await stack.api.post(`${PROVIDERS}/rotated`, { api_key: gateway.key });
    assert.equal(rotated.api_key_version, provider.api_key_version + 1);
    assert.notEqual(rotated.api_key_fingerprint, provider.api_key_fingerprint);
    assert.equal((await say('rotated/small')).at(-1).stop_reason.type, 'end_turn');
  });

  test('bad input is refused by name', async (t) => {
    const { gateway } = await add(t, 'taken');
    const create = (status, pattern, more) =>
      stack.api.refused(status, pattern, 'POST', PROVIDERS, gateway.provider('fresh', more));
    await create(409, /taken already/, { name: 'taken' });
    await create(400, /^name must/, { name: 'a/b' });
    await create(400, /^vendor must be one of/, { vendor: 'nobody' });
    await create(400, /^base_url cannot hold a password/, { base_url: 'http://a:b@127.0.0.1' });
    await create(400, /^api_key is the mask/, { api_key: '********' });
    await create(400, /^api_key cannot hold a line break/, { api_key: 'a\nb' });
    await create(400, /NOT_SET_ANYWHERE/, { api_key: '${NOT_SET_ANYWHERE}' });
    await stack.api.refused(404, /fresh/, 'GET', `${PROVIDERS}/fresh/models`);
    await stack.api.refused(400, /only the key can change/, 'POST', `${PROVIDERS}/taken`, {
      base_url: gateway.url,
    });
  });

  test('removal is refused while a preset that is not archived uses it', async (t) => {
    const { gateway } = await add(t, 'used');
    await stack.api.post('/v1/x/model-presets', { name: 'user', provider: 'used', model: 'small' });
    const error = await stack.api.refused(409, /preset user/, 'DELETE', `${PROVIDERS}/used`);
    assert.equal(error.code, 'provider_in_use');
    await stack.api.post('/v1/x/model-presets/user/archive');
    assert.equal((await stack.api.json('DELETE', `${PROVIDERS}/used`)).deleted, true);
    await stack.api.refused(404, /used/, 'GET', `${PROVIDERS}/used`);
    await stack.api.post(PROVIDERS, gateway.provider('used'));
  });

  test('the catalogue and the test ask the provider itself', async (t) => {
    const { gateway } = await add(t, 'asked');
    const { data } = await stack.api.get(`${PROVIDERS}/asked/models`);
    assert.deepEqual(
      data.map(({ id, context_window }) => `${id} ${context_window}`),
      ['small 64000', 'large 256000'],
    );
    assert.equal((await stack.api.post(`${PROVIDERS}/asked/test`, { model: 'small' })).ok, true);
    gateway.key = 'revoked';
    assert.equal((await stack.api.post(`${PROVIDERS}/asked/test`)).status, 'failed');
    await stack.api.refused(502, /401/, 'GET', `${PROVIDERS}/asked/models`);
  });

  test('a slow provider holds up no other request, and its callers may leave', async (t) => {
    const { gateway } = await add(t, 'slow');
    const controller = new AbortController();
    const ask = (options) => stack.api.get(`${PROVIDERS}/slow/models`, options);
    let release;
    const held = new Promise((resolve) => (release = resolve));
    gateway.delay = () => held;
    const staying = Array.from({ length: 7 }, () => ask());
    const leaving = assert.rejects(ask({ signal: controller.signal }), { name: 'AbortError' });
    await until(() => gateway.seen.length === staying.length + 1);
    controller.abort();
    await leaving;
    await stack.api.get('/v1/x/health');
    release();
    for (const { data } of await Promise.all(staying)) assert.equal(data.length, 2);
  });
});

test('a request for a catalogue gets a 503 if the runner dies under it', async (t) => {
  const { api, model, server } = await ownStack(t, { crashes: true });
  const gateway = await Gateway.start(t, model, 'a-key');
  await api.post(PROVIDERS, gateway.provider('held'));
  gateway.delay = () => {
    process.kill(server.processes('ma-runner')[0].pid, 'SIGKILL');
    return new Promise(() => {});
  };
  const error = await api.refused(503, /runner stopped/, 'GET', `${PROVIDERS}/held/models`);
  assert.equal(error.code, 'runner_down');
});

test('no provider key is in any reply, event, log or stored byte', async (t) => {
  const MARK = 'never-to-be-seen';
  const key = (name) => `sk-${MARK}-${name}`;
  const stack = await ownStack(t, { env: { REFERRED: key('referred') } });
  const { api, model, server } = stack;
  const gateway = await Gateway.start(t, model, key('first'));
  const replies = [];
  const send = async (method, url, body) => {
    const headers = { 'idempotency-key': `write-${replies.length}` };
    const response = await api.raw(method, url, body, { headers });
    replies.push(await response.text());
    return response.status;
  };

  const { revision, saved_config: config } = await api.get('/v1/x/settings');
  const using = (name) => ({
    ...config,
    model: { ...config.model, base_url: gateway.url, api_key: key(name) },
  });
  const statuses = [
    await send('PUT', '/v1/x/settings', { revision, config: using('first') }),
    await send('PUT', '/v1/x/settings', { revision, config: using('stale') }),
    await send('POST', '/v1/x/settings/validate', using('validated')),
    await send('POST', '/v1/x/settings/test', { area: 'model', full_config: using('tried') }),
    await send('POST', PROVIDERS, `{"api_key": "${key('malformed')}",}`),
    await send('POST', PROVIDERS, gateway.provider('good')),
    await send('POST', PROVIDERS, gateway.provider('referred', { api_key: '${REFERRED}' })),
    await send('POST', PROVIDERS, gateway.provider('bad')),
    await send('POST', `${PROVIDERS}/bad`, { api_key: key('rotated') }),
    await send('GET', `${PROVIDERS}/bad/models`),
    await send('POST', `${PROVIDERS}/bad/test`),
    await send('POST', '/v1/x/model-presets', { name: 'p', provider: 'bad', model: 'small' }),
  ];
  assert.deepEqual(statuses, [200, 409, 200, 200, 400, 200, 200, 200, 200, 502, 200, 502]);

  for (const name of ['default', 'good/small', 'bad/small', 'referred/small']) {
    const session = await api.session({ model: name });
    const events = await session.say(model.script(bash('env')));
    assert.equal(ofType(events, 'session.error').length > 0, /^(bad|referred)/.test(name));
    replies.push(JSON.stringify([events, await session.events(), await session.read()]));
  }
  for (const list of ['settings', 'providers', 'runs', 'events', 'usage/requests'])
    assert.equal(await send('GET', `/v1/x/${list}`), 200);
  for (const name of ['first', 'tried', 'rotated', 'referred'])
    assert.ok(gateway.seen.includes(key(name)), `the provider got the key "${name}"`);

  const files = fs
    .readdirSync(server.workspace, { recursive: true })
    .map((name) => path.join(server.workspace, name))
    .filter((file) => fs.lstatSync(file).isFile());
  for (const ending of ['.db', '.db-wal', '.log'])
    assert.ok(
      files.some((file) => file.endsWith(ending)),
      `a ${ending} file is searched`,
    );
  assert.deepEqual(
    files.filter((file) => fs.readFileSync(file).includes(MARK)),
    [],
  );
  assert.deepEqual(
    [...replies, server.output].filter((text) => text.includes(MARK)),
    [],
  );
});
