import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Session } from '../support/api.mjs';
import { Gateway } from '../support/gateway.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';

const PRESETS = '/v1/x/model-presets';

/** Adds a provider, and resolves with it and the body of a preset, all under one name. */
async function prepare(t, { api, model }, name) {
  const gateway = await Gateway.start(t, model, 'a-key');
  await api.post('/v1/x/providers', gateway.provider(name));
  return { gateway, body: { name, provider: name, model: 'small' } };
}

describe('model presets', () => {
  const stack = sharedStack();

  test('one is approved from the catalogue, and an agent names it', async (t) => {
    const { body } = await prepare(t, stack, 'quick');
    const preset = await stack.api.post(PRESETS, { ...body, settings: { effort: 'low' } });
    assert.equal(preset.display_name, 'Small One');
    assert.deepEqual(preset.settings, { effort: 'low', context_window: 64000 });
    assert.deepEqual(await stack.api.get(`${PRESETS}/quick`), preset);

    await (await stack.api.session({ model: 'quick' })).say('Hello');
    const sent = stack.model.requests.at(-1).body;
    assert.deepEqual([sent.model, sent.reasoning_effort], ['small', 'low']);
  });

  test('a model that the provider does not list needs verify: false', async (t) => {
    const { gateway, body } = await prepare(t, stack, 'unlisted');
    await stack.api.refused(400, /^model is not in/, 'POST', PRESETS, { ...body, model: 'secret' });
    gateway.stop();
    await stack.api.refused(502, /./, 'POST', PRESETS, body);
    await stack.api.post(PRESETS, { ...body, model: 'secret', verify: false });
  });

  test('asking again is harmless, but a preset never changes', async (t) => {
    const { body } = await prepare(t, stack, 'fixed');
    const options = { headers: { 'idempotency-key': 'once' } };
    const preset = await stack.api.post(PRESETS, body, options);
    assert.deepEqual(await stack.api.post(PRESETS, body, options), preset);
    await stack.api.refused(409, /never changes/, 'POST', PRESETS, { ...body, model: 'large' });
  });

  test('settings that its provider cannot take are refused', async (t) => {
    const { gateway, body } = await prepare(t, stack, 'picky');
    for (const [pattern, settings] of [
      [/routing is only for openrouter/, { routing: { sort: 'price' } }],
      [/thinking is only for the Messages API/, { thinking: { type: 'adaptive' } }],
      [/output_schema.type must be/, { output_schema: { type: 'string' } }],
      [/effort must be one of/, { effort: 'heroic' }],
    ])
      await stack.api.refused(400, pattern, 'POST', PRESETS, { ...body, settings });
    assert.deepEqual(gateway.seen, []);
  });

  test('a duplicate changes the settings that it names, and drops those that are null', async (t) => {
    const { body } = await prepare(t, stack, 'original');
    await stack.api.post(PRESETS, { ...body, settings: { effort: 'low', max_output_tokens: 99 } });
    const copy = await stack.api.post(`${PRESETS}/original/duplicate`, {
      name: 'copy',
      settings: { effort: 'high', max_output_tokens: null },
    });
    assert.deepEqual([copy.provider, copy.model], ['original', 'small']);
    assert.deepEqual(copy.settings, { effort: 'high', context_window: 64000 });
  });

  test('an archived one cannot be chosen, but works for the agents that name it', async (t) => {
    const { api } = stack;
    const { gateway, body } = await prepare(t, stack, 'old');
    await api.post(PRESETS, { ...body, verify: false });
    const agent = await api.agent({ model: 'old' });
    assert.ok((await api.post(`${PRESETS}/old/archive`)).archived_at);

    await api.refused(400, /archived/, 'POST', '/v1/agents', { name: 'late', model: 'old' });
    await api.refused(409, /taken/, 'POST', PRESETS, { ...body, verify: false });
    await api.refused(404, /none/, 'POST', `${PRESETS}/none/archive`);
    const listed = async (query) => (await api.get(PRESETS + query)).data.map(({ id }) => id);
    assert.ok(!(await listed('')).includes('old'));
    assert.ok((await listed('?include_archived=true')).includes('old'));

    const { id } = await api.post('/v1/sessions', { agent: agent.id });
    assert.equal((await new Session(api, id).say('Hello')).at(-1).stop_reason.type, 'end_turn');
    assert.equal(gateway.seen.length, 1);
  });
});

test('the official SDK pages through the presets and `default` as models', async (t) => {
  const stack = await ownStack(t);
  const { body } = await prepare(t, stack, 'a');
  for (const name of ['a', 'b', 'c']) await stack.api.post(PRESETS, { ...body, name });
  await stack.api.post(`${PRESETS}/b/archive`);

  for (const models of [stack.api.sdk.models, stack.api.sdk.beta.models]) {
    const ids = async (query) => {
      const found = [];
      for await (const { id } of models.list(query)) found.push(id);
      return found;
    };
    assert.deepEqual(await ids({ limit: 1 }), ['c', 'a', 'default']);
    assert.deepEqual(await ids({ limit: 1, before_id: 'default' }), ['a', 'c']);
    assert.deepEqual(await ids({ lifecycle: ['retired'] }), ['b']);
    assert.equal((await models.retrieve('a')).max_input_tokens, 64000);
    assert.equal((await models.retrieve('default')).lifecycle, 'active');
    await assert.rejects(models.retrieve('none'), { status: 404 });
  }
});
