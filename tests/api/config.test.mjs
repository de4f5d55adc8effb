// How the workspace's model is chosen, and what reaches the provider.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ofType } from '../support/api.mjs';
import { ScriptedModel } from '../support/model.mjs';
import { cli } from '../support/server.mjs';
import { ownStack, PROVIDER_KEY } from '../support/stack.mjs';

const CONFIG = '.managed-agents/config.yaml';

test('with no model the server starts and says how to add one, and picks up a key later', async (t) => {
  const { api, server, model } = await ownStack(t, { model: undefined });
  assert.match(server.output, /Model: +none\..*ANTHROPIC_API_KEY or OPENAI_API_KEY/);
  const session = await api.session();
  const [{ error }] = ofType(await session.say('Hello'), 'session.error');
  assert.match(error.message, /Export ANTHROPIC_API_KEY/);

  server.env = { OPENAI_API_KEY: 'openai-key', OPENAI_BASE_URL: model.url };
  await server.restart();
  await session.say('Again');
  assert.equal(model.requests.at(-1).headers.authorization, 'Bearer openai-key');
  assert.match(model.requests.at(-1).body.model, /^gpt-/);

  Object.assign(server.env, {
    ANTHROPIC_API_KEY: 'anthropic-key',
    ANTHROPIC_BASE_URL: model.url.replace('/v1', '/'),
  });
  await server.restart();
  await session.say('Once more');
  const { headers, body, history } = model.requests.at(-1);
  assert.deepEqual(
    [headers['x-api-key'], headers['anthropic-version']],
    ['anthropic-key', '2023-06-01'],
  );
  assert.match(body.model, /^claude-/);
  assert.deepEqual(
    history.map(({ text }) => text),
    ['Hello\n\nAgain', 'done', 'Once more'],
  );
});

test('config.yaml takes variables, and names one that is not set', async (t) => {
  const { api, server, model } = await ownStack(t);
  server.write(
    CONFIG,
    '\ufeffmodel:\r\n  provider: OpenAI\r\n  base_url: ${URL}/\r\n  api_key: k-${KEY}\r\n  id: mine\r\n',
  );
  server.env = { URL: model.url };
  await server.restart();
  assert.match(server.output, /\$\{KEY\}, which is not set/);

  server.env.KEY = 'value';
  await server.restart();
  for (const [named, sent] of [
    ['default', 'mine'],
    ['openai/other', 'other'],
    ['meta/llama', 'meta/llama'],
  ]) {
    await (await api.session({ model: { id: named, effort: 'low' } })).say('Hello');
    const { body, headers } = model.requests.at(-1);
    assert.deepEqual(
      [body.model, body.reasoning_effort, headers.authorization],
      [sent, 'low', 'Bearer k-value'],
    );
  }
});

test("a vendor's key in the environment is not sent to a server that config.yaml names", async (t) => {
  const config = { api_key: undefined };
  const { api, model } = await ownStack(t, {
    provider: 'openai',
    config,
    env: { OPENAI_API_KEY: 'real' },
  });
  await (await api.session()).say('Hello');
  assert.equal(model.requests.at(-1).headers.authorization, undefined);
});

test('a wrong config.yaml stops the start, with its line', async (t) => {
  const { server } = await ownStack(t);
  for (const [text, pattern] of [
    ['model:\n  provider: acme\n', /config.yaml: line 2: model.provider must be one of/],
    ['model:\n  provider: openai\n  apikey: x\n', /line 3: model.apikey is not a known field/],
    ['model:\n  provider: openai_compatible\n', /line 1: model.base_url is required/],
    [
      'model:\n  provider: openai\n  base_url: localhost:1\n',
      /line 3: model.base_url must start with http/,
    ],
    ['model:\n\tprovider: openai\n', /line 2: YAML is indented with spaces/],
    ['model: {provider: openai, api_key: $KEY}', /written \$\{NAME\}/],
    ['limits:\n  default_max_steps: 0\n', /line 2: limits.default_max_steps must be at least 1/],
    [
      'environments:\n  local: {image: node}',
      /line 2: environments.local.image cannot be honoured/,
    ],
    ['model: [\n', /config.yaml: line 2/],
  ]) {
    server.write(CONFIG, text);
    const { code, stderr } = await cli(['start', '-p', '0', '-w', server.workspace]);
    assert.equal(code, 1);
    assert.match(stderr, pattern);
  }
});

test('the settings follow config.yaml until they are saved, and the start then says so', async (t) => {
  const { api, server, model } = await ownStack(t);
  const steps = ({ saved_config }) => saved_config.loop_engine.options.default_max_steps;
  await server.restart();
  assert.equal((await api.get('/v1/x/settings')).revision, 1);

  server.write(CONFIG, 'limits: {default_max_steps: 7}');
  await server.restart();
  const followed = await api.get('/v1/x/settings');
  assert.deepEqual([followed.revision, steps(followed)], [2, 7]);
  assert.doesNotMatch(server.output, /is not used/);

  const config = followed.saved_config;
  config.model = { vendor: 'openai_compatible', base_url: model.url, options: {} };
  config.loop_engine.options.default_max_steps = 8;
  await api.json('PUT', '/v1/x/settings', { revision: 2, config });
  await server.restart();
  assert.equal(steps(await api.get('/v1/x/settings')), 8);
  assert.match(server.output, /config.yaml is not used, since the settings were saved/);
});

test("a provider's refusal is shown without the key, and the session goes on", async (t) => {
  const { api, model, server } = await ownStack(t);
  const session = await api.session();
  const events = await session.say(
    model.script({ status: 401, body: { error: { message: `Bad key ${PROVIDER_KEY}` } } }),
  );
  assert.deepEqual(
    ofType(events, 'session.error').map(({ error }) => error),
    [
      {
        type: 'model_request_failed_error',
        message: 'The provider answered 401: Bad key ********',
        retry_status: { type: 'exhausted' },
      },
    ],
  );
  assert.equal(events.at(-1).stop_reason.type, 'retries_exhausted');
  assert.equal((await session.say('Again')).at(-1).stop_reason.type, 'end_turn');
  assert.ok(!server.output.includes(PROVIDER_KEY));
});

test('a proxy in the environment is not used for a model on loopback', async (t) => {
  const proxy = await new ScriptedModel().start();
  t.after(() => proxy.stop());
  const { api, model } = await ownStack(t, { env: { http_proxy: new URL(proxy.url).origin } });
  await (await api.session()).say('Hello');
  assert.deepEqual([model.requests.length, proxy.violations], [1, []]);
});
