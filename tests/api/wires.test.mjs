// What a preset's settings become on each wire, and what each vendor's catalogue and costs become here.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { errorsOf, ofType } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { PROVIDER_KEY, sharedStack } from '../support/stack.mjs';

const schema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const named = { name: 'answer', schema, strict: false };

describe('wires', () => {
  const stack = sharedStack();
  let count = 0;

  async function provider(vendor, api) {
    const name = `provider-${++count}`;
    await stack.api.post('/v1/x/providers', {
      name,
      vendor,
      api,
      base_url: stack.model.url,
      api_key: PROVIDER_KEY,
    });
    return name;
  }

  async function preset(vendor, api, settings) {
    const name = `preset-${++count}`;
    await stack.api.post('/v1/x/model-presets', {
      name,
      provider: await provider(vendor, api),
      model: 'm',
      verify: false,
      settings,
    });
    return name;
  }

  /** Resolves with the body of the request that an agent with this preset makes. */
  async function bodyFor(vendor, api, settings) {
    const session = await stack.api.session({ model: await preset(vendor, api, settings) });
    assert.deepEqual(errorsOf(await session.say(stack.model.script('{"n":1}'))), []);
    return stack.model.requests.at(-1).body;
  }

  const settings = { effort: 'high', max_output_tokens: 4000, output_schema: schema };

  test('Messages gets effort, thinking and a schema', async () => {
    const thinking = { type: 'enabled', budget_tokens: 2000 };
    const body = await bodyFor('anthropic', undefined, { ...settings, thinking });
    assert.deepEqual(
      [body.max_tokens, body.thinking, body.output_config],
      [4000, thinking, { effort: 'high', format: { type: 'json_schema', schema } }],
    );
  });

  test('the default limit on output leaves room beside a large budget for thinking', async () => {
    const body = await bodyFor('anthropic', undefined, {
      thinking: { type: 'enabled', budget_tokens: 40_000 },
    });
    assert.ok(body.max_tokens > 40_000);
  });

  test('Responses gets effort and a schema', async () => {
    const body = await bodyFor('openai', 'responses', settings);
    assert.deepEqual(
      [body.max_output_tokens, body.reasoning, body.text],
      [4000, { effort: 'high' }, { format: { type: 'json_schema', ...named } }],
    );
  });

  test("Chat Completions gets effort, a schema, and the limit under its vendor's name for it", async () => {
    for (const [vendor, limit] of [
      ['openai', 'max_completion_tokens'],
      ['deepseek', 'max_tokens'],
    ]) {
      const body = await bodyFor(vendor, undefined, settings);
      assert.deepEqual(
        [body[limit], body.reasoning_effort, body.response_format],
        [4000, 'high', { type: 'json_schema', json_schema: named }],
      );
    }
  });

  test('OpenRouter gets routing, with its price caps as strings', async () => {
    const routing = {
      order: ['a', 'b'],
      allow_fallbacks: false,
      max_price: { prompt: 0.1, completion: 2 },
    };
    assert.deepEqual((await bodyFor('openrouter', undefined, { routing })).provider, {
      ...routing,
      max_price: { prompt: '0.1', completion: '2' },
    });
  });

  test('a cost that the provider reports is what is charged', async () => {
    for (const [vendor, api, more, expected] of [
      ['openrouter', undefined, { cost: 0.000123 }, 123_000],
      ['openrouter', undefined, { cost: 0 }, 0],
      [
        'openrouter',
        undefined,
        { cost: 0.001, is_byok: true, cost_details: { upstream_inference_cost: 0.02 } },
        21_000_000,
      ],
      ['xai', 'responses', { cost_in_usd_ticks: 4_560_000 }, 456_000],
    ]) {
      const session = await stack.api.session({ model: await preset(vendor, api) });
      await session.say(stack.model.script({ text: 'Hi', usage: { input: 5, output: 1, more } }));
      const { data } = await stack.api.get(`/v1/x/usage/requests?session_id=${session.id}`);
      assert.deepEqual(
        data.map((row) => [row.cost_nano_usd, row.cost_source]),
        [[expected, 'provider_reported']],
      );
    }
  });

  test('reasoning that is counted only in the total counts as output', async () => {
    const session = await stack.api.session();
    const events = await session.say(
      stack.model.script({
        text: 'Hi',
        usage: { input: 5, output: 1, more: { total_tokens: 56 } },
      }),
    );
    assert.equal(ofType(events, 'span.model_request_end')[0].model_usage.output_tokens, 51);
  });

  test('a history goes from each wire to each other, and reasoning only to its own', async () => {
    const { api, model } = stack;
    const session = await api.session();
    const wires = ['messages', 'responses', 'chat_completions'];
    const route = [0, 1, 2, 0, 2, 1, 0].map((i) => wires[i]);
    for (const [turn, wire] of route.entries()) {
      const { revision, saved_config: config } = await api.get('/v1/x/settings');
      config.model.options.api = wire;
      await api.json('PUT', '/v1/x/settings', { revision, config });
      const thinking = `thought-in-${wire}`;
      const events = await session.say(
        model.script({ thinking, text: 'So.', ...bash(`echo ${turn}`) }, { thinking }),
      );
      const { path, body, history } = model.requests.at(-1);
      assert.deepEqual([errorsOf(events), path], [[], `/v1/${wire.replace('_', '/')}`]);
      assert.deepEqual(
        history.filter(({ role }) => role === 'tool').map(({ text }) => Number(text)),
        [...route.keys()].slice(0, turn + 1),
      );
      assert.deepEqual(new Set(JSON.stringify(body).match(/thought-in-\w+/g)), new Set([thinking]));
    }
  });

  const listed = async (vendor) =>
    (await stack.api.get(`/v1/x/providers/${await provider(vendor)}/models`)).data;
  const bare = (id) => ({
    id,
    name: id,
    context_window: null,
    max_output_tokens: null,
    price: null,
  });

  test("Anthropic's catalogue is read to its last page", async () => {
    const first = { id: 'a&b', display_name: 'A', max_input_tokens: 9000, max_tokens: 800 };
    stack.model.catalogue = ({ query }) => ({
      status: 200,
      body:
        query.after_id === first.id
          ? { data: [{ id: 'c' }], has_more: false }
          : { data: [first], has_more: true, last_id: first.id },
    });
    assert.deepEqual(await listed('anthropic'), [
      { ...bare('a&b'), name: 'A', context_window: 9000, max_output_tokens: 800 },
      bare('c'),
    ]);
  });

  test("Gemini's ids lose their prefix, and no other vendor's do", async () => {
    stack.model.catalogue = [{ id: 'models/a' }];
    assert.deepEqual(
      [await listed('gemini'), await listed('openai_compatible')],
      [[bare('a')], [bare('models/a')]],
    );
  });

  test("OpenRouter's window and price go into a preset, and a variable price is none", async () => {
    const pricing = { prompt: '0.0000003', completion: '0.000015', input_cache_read: '0' };
    const price = { input: 0.3, output: 15, cache_read: 0 };
    stack.model.catalogue = [
      { id: 'x/a', context_length: 9000, top_provider: { max_completion_tokens: 800 }, pricing },
      { id: 'auto', pricing: { prompt: '-1', completion: '-1' } },
    ];
    assert.deepEqual(await listed('openrouter'), [
      { ...bare('x/a'), context_window: 9000, max_output_tokens: 800, price },
      bare('auto'),
    ]);

    const name = await provider('openrouter');
    const approved = await stack.api.post('/v1/x/model-presets', {
      name: 'listed',
      provider: name,
      model: 'x/a',
    });
    const [{ input, output, cache_read }] = (await stack.api.get(`/v1/x/prices?provider=${name}`))
      .data;
    assert.deepEqual(
      [approved.settings, { input, output, cache_read }],
      [{ context_window: 9000 }, price],
    );
  });

  test('a catalogue that fails or never ends is an error that does not show the key', async () => {
    const path = `/v1/x/providers/${await provider('anthropic')}/models`;
    for (const [status, body, pattern] of [
      [401, { error: { message: `Bad key ${PROVIDER_KEY}.` } }, /401: Bad key \*+\./],
      [200, { hello: 1 }, /not a list/],
      [200, { data: [], has_more: true, last_id: 'a' }, /more than 20 pages/],
    ]) {
      stack.model.catalogue = () => ({ status, body });
      await stack.api.refused(502, pattern, 'GET', path);
    }
  });
});
