import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { Gateway } from '../support/gateway.mjs';
import { ownStack, PROVIDER_KEY, sharedStack } from '../support/stack.mjs';

const SETTINGS = '/v1/x/settings';
const MASK = '********';

const faults = ({ errors }) => errors.map((issue) => `${issue.path} ${issue.code}`);

/** The saved document after `change` has edited it, as the body of a PUT. */
async function edited(api, change) {
  const { revision, saved_config: config } = await api.get(SETTINGS);
  change(config);
  return { revision, config };
}

const save = async (api, change) => api.json('PUT', SETTINGS, await edited(api, change));

async function failure(api, status, ...request) {
  const response = await api.raw(...request);
  assert.equal(response.status, status);
  return response.json();
}

async function lastRequest({ api, model }) {
  const events = await (await api.session()).say('Hello');
  assert.equal(events.at(-1).stop_reason.type, 'end_turn');
  return model.requests.at(-1);
}

describe('the settings', () => {
  const stack = sharedStack();
  const validate = async (change) =>
    stack.api.post(`${SETTINGS}/validate`, (await edited(stack.api, change)).config);

  test('begin as config.yaml has them, with the key masked', async () => {
    const settings = await stack.api.get(SETTINGS);
    assert.equal(settings.revision, 1);
    assert.deepEqual(settings.saved_config.model, {
      vendor: 'openai_compatible',
      base_url: stack.model.url,
      api_key: MASK,
      options: { model: 'scripted' },
    });
    assert.deepEqual(settings.effective_config, settings.saved_config);
    assert.equal(settings.secret_states.model.api_key, 'configured');
  });

  test('an adapter that is listed as unavailable cannot be chosen', async () => {
    const { adapters } = await stack.api.get(SETTINGS);
    for (const section of ['loop_engine', 'sandbox']) {
      assert.equal(adapters[section][0].options_schema.type, 'object');
      for (const { id, status } of adapters[section]) {
        const verdict = await validate((config) => (config[section].provider = id));
        const expected = status === 'available' ? [] : [`${section}.provider adapter_unavailable`];
        assert.deepEqual(faults(verdict), expected);
      }
    }
  });

  test('validation reports a fault in each section', async () => {
    const verdict = await validate((config) => {
      config.extra = 1;
      config.model.api_key = '${NOT_SET_ANYWHERE}';
      config.loop_engine.options.default_max_steps = 'many';
      delete config.memory;
    });
    assert.equal(verdict.valid, false);
    assert.deepEqual(faults(verdict), [
      'extra unrecognized_keys',
      'model.api_key missing_env',
      'loop_engine.options.default_max_steps invalid_type',
      'memory required',
    ]);
    assert.match(verdict.errors[1].message, /NOT_SET_ANYWHERE/);
  });

  for (const [model, fault] of [
    [{ vendor: 'nobody' }, 'model.vendor invalid_enum_value'],
    [{ vendor: 'anthropic' }, 'model.api_key required'],
    [{ vendor: 'openai_compatible' }, 'model.base_url required'],
    [{ vendor: 'openai', base_url: 'ftp://127.0.0.1' }, 'model.base_url invalid_protocol'],
    [{ vendor: 'openai', base_url: 'nowhere' }, 'model.base_url invalid_url'],
    [{ vendor: 'openai', api_key: MASK }, 'model.api_key secret_not_configured'],
    [7, 'model invalid_type'],
  ]) {
    test(`validation finds ${fault}`, async () => {
      assert.deepEqual(faults(await validate((config) => (config.model = model))), [fault]);
    });
  }

  test('a valid document comes back with its defaults, and without its key', async () => {
    const { normalized_config: normalized } = await validate((config) => {
      Object.assign(config.model, { vendor: 'OpenAI_Compatible', api_key: 'only-being-tried' });
      delete config.loop_engine.options;
    });
    assert.deepEqual(normalized, (await stack.api.get(SETTINGS)).saved_config);
  });

  test('a body that is not JSON, or has no revision, is a 400', async () => {
    const error = await stack.api.refused(400, /JSON/, 'POST', `${SETTINGS}/validate`, '{');
    assert.equal(error.code, 'invalid_json');
    await stack.api.refused(400, /revision is required/, 'PUT', SETTINGS, { config: {} });
  });

  test('an invalid document is a 422, and is not saved', async () => {
    const body = await edited(stack.api, (config) => (config.sandbox.options.timeout_seconds = 0));
    const reply = await failure(stack.api, 422, 'PUT', SETTINGS, body);
    assert.deepEqual([reply.error.type, reply.valid], ['validation_error', false]);
    assert.deepEqual(faults(reply), ['sandbox.options.timeout_seconds too_small']);
    assert.equal((await stack.api.get(SETTINGS)).revision, body.revision);
  });

  test('each area that needs no network can be tested', async () => {
    const expected = {
      loop_engine: 'ok',
      'storage.metadata': 'ok',
      'storage.artifacts': 'ok',
      memory: 'ok',
      sandbox: 'ok',
    };
    for (const [area, status] of Object.entries(expected)) {
      const result = await stack.api.post(`${SETTINGS}/test`, { area });
      assert.deepEqual([result.area, result.status, result.checks.length], [area, status, 1]);
    }
    const body = { area: 'storage.metadata', config: { provider: 'mysql' } };
    const reply = await failure(stack.api, 422, 'POST', `${SETTINGS}/test`, body);
    assert.deepEqual(reply.checks, []);
    assert.deepEqual(faults(reply), ['storage.metadata.provider adapter_unavailable']);
  });

  test('a test of the model connects with the key that is being tried', async (t) => {
    const gateway = await Gateway.start(t, stack.model, 'the-right-key');
    const attempt = (api_key) =>
      stack.api.post(`${SETTINGS}/test`, {
        area: 'model',
        config: { vendor: 'openai', base_url: gateway.url, api_key, options: { model: 'small' } },
      });
    assert.equal((await attempt('the-right-key')).ok, true);
    assert.equal((await attempt('the-wrong-key')).status, 'failed');
    assert.deepEqual([...new Set(gateway.seen)], ['the-right-key', 'the-wrong-key']);
    gateway.stop();
    assert.equal((await attempt('the-right-key')).status, 'failed');
  });

  test('the stored key is not sent to another server', async (t) => {
    const gateway = await Gateway.start(t, stack.model, PROVIDER_KEY);
    const body = await edited(stack.api, (config) => (config.model.base_url = gateway.url));
    const trial = { area: 'model', full_config: body.config };
    await stack.api.refused(422, /entered again/, 'PUT', SETTINGS, body);
    await stack.api.refused(422, /entered again/, 'POST', `${SETTINGS}/test`, trial);
    assert.deepEqual(gateway.seen, []);
  });
});

describe('saving the settings', () => {
  test('applies to the next turn, keeps a masked key, and outlasts a restart', async (t) => {
    const stack = await ownStack(t);
    const file = path.join(stack.server.state, 'config.yaml');
    const yaml = fs.readFileSync(file, 'utf8');
    const saved = await save(stack.api, (config) => (config.model.options.model = 'other'));
    assert.deepEqual(
      [saved.revision, saved.effective_revision, saved.restart_required, saved.adapters],
      [2, 2, false, undefined],
    );
    for (const restart of [false, true]) {
      if (restart) await stack.server.restart();
      const { body, headers } = await lastRequest(stack);
      assert.deepEqual([body.model, headers.authorization], ['other', `Bearer ${PROVIDER_KEY}`]);
    }
    assert.equal(fs.readFileSync(file, 'utf8'), yaml);
  });

  test('a reference is shown as written, and resolved where the server runs', async (t) => {
    const stack = await ownStack(t, { env: { MY_KEY: 'from-the-environment' } });
    const saved = await save(stack.api, (config) => (config.model.api_key = '${MY_KEY}'));
    assert.equal(saved.saved_config.model.api_key, '${MY_KEY}');
    assert.equal((await lastRequest(stack)).headers.authorization, 'Bearer from-the-environment');
    stack.server.env = {};
    await stack.server.restart();
    assert.equal((await stack.api.get(SETTINGS)).secret_states.model.api_key, 'missing_env');
  });

  test('of several saves of one revision, one wins and the rest are shown it', async (t) => {
    const { api } = await ownStack(t);
    const bodies = await Promise.all(
      ['a', 'b', 'c', 'd'].map((id) => edited(api, (config) => (config.model.options.model = id))),
    );
    const responses = await Promise.all(bodies.map((body) => api.raw('PUT', SETTINGS, body)));
    assert.deepEqual(responses.map(({ status }) => status).sort(), [200, 409, 409, 409]);
    const stale = await responses.find(({ status }) => status === 409).json();
    assert.deepEqual([stale.error.type, stale.revision], ['revision_conflict', 2]);
    assert.deepEqual(stale.saved_config, (await api.get(SETTINGS)).saved_config);
  });
});
