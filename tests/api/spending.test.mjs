// What requests cost, and the budgets that stop them.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ofType, Session, userMessage } from '../support/api.mjs';
import { bash, chunk, DONE } from '../support/model.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const CENT = 10_000_000;
const usd = (cents) => ({ amount: String(cents), currency: 'USD' });
const limit = (cents) => ({ type: 'limit', max_list_cost: usd(cents) });
const stopOf = (events) => events.at(-1).stop_reason.type;
const list = async (api, path) => (await api.get(`/v1/x/${path}`)).data;
const setPrice = (api, model, rates = { input: 1, output: 0 }) =>
  api.post('/v1/x/prices', { provider: 'openai_compatible', model, ...rates });

/** At the default rates of setPrice(), a step that costs so many cents. */
const costing = (cents, step = { text: 'ok' }) => ({
  ...step,
  usage: { input: cents * 10_000, output: 1 },
});
const replyWith = (usage) => ({ frames: [chunk({ content: 'ok' }, 'stop'), ...usage, DONE] });

async function pricedStack(t, options) {
  const stack = await ownStack(t, options);
  await setPrice(stack.api, 'scripted');
  return stack;
}

describe('cost', () => {
  const stack = sharedStack();

  async function costOf(modelId, step) {
    const session = await stack.api.session({ model: modelId });
    await session.say(stack.model.script(step));
    return (await list(stack.api, `usage/requests?session_id=${session.id}`))[0];
  }

  test('each kind of token has its rate, and a long prompt has others', async () => {
    const long_context = { above_input_tokens: 1000, input: 6, output: 30 };
    await setPrice(stack.api, 'kinds', { input: 3, output: 15, cache_read: 0.3, long_context });
    const usage = {
      prompt_tokens: 1000,
      completion_tokens: 20,
      prompt_tokens_details: { cached_tokens: 900 },
    };
    const request = await costOf('kinds', replyWith([{ choices: [], usage }]));
    assert.deepEqual(request, {
      ...request,
      model: 'openai_compatible/kinds',
      input_tokens: 100,
      output_tokens: 20,
      cache_read_tokens: 900,
      cache_write_tokens: 0,
      usage_source: 'provider_reported',
      cost_nano_usd: 100 * 3000 + 20 * 15_000 + 900 * 300,
      cost_source: 'estimated',
    });
    const long = await costOf('kinds', { text: 'ok', usage: { input: 1001, output: 20 } });
    assert.equal(long.cost_nano_usd, 1001 * 6000 + 20 * 30_000);
  });

  test('what is not known is never zero', async () => {
    const unpriced = await costOf('unpriced', 'ok');
    assert.deepEqual(
      [unpriced.input_tokens, unpriced.cost_nano_usd, unpriced.cost_source],
      [100, null, 'unavailable'],
    );
    await setPrice(stack.api, 'silent');
    const silent = await costOf('silent', replyWith([]));
    assert.deepEqual([silent.usage_source, silent.cost_source], ['estimated', 'estimated']);
    assert.ok(silent.input_tokens > 0 && silent.cost_nano_usd > 0);
  });

  test('wrong input is refused with its cause', async () => {
    const price = { provider: 'openai', model: 'm', input: 1, output: 1 };
    const budget = { period: 'daily', limit: usd(1) };
    for (const [status, pattern, path, body] of [
      [400, /input must be at least 0/, 'prices', { ...price, input: -1 }],
      [400, /output is required/, 'prices', { ...price, output: undefined }],
      [400, /period must be one of/, 'budgets', { ...budget, period: 'weekly' }],
      [400, /limit.amount must be a whole number/, 'budgets', { ...budget, limit: usd(1.5) }],
      [404, /No agent has the id nobody/, 'budgets', { ...budget, agent_id: 'nobody' }],
    ])
      await stack.api.refused(status, pattern, 'POST', `/v1/x/${path}`, body);
    await stack.api.refused(400, /one filter/, 'GET', '/v1/x/usage?group_by=model&agent_id=a');
  });
});

test("an operator's price takes the place of a built-in one, until it is removed", async (t) => {
  const id = 'claude-haiku-4-5';
  const config = { id: `${id}-20251001` };
  const { api, server } = await ownStack(t, { provider: 'anthropic', config });
  const cost = async () => {
    await (await api.session()).say('Hello');
    return (await list(api, 'usage/requests'))[0].cost_nano_usd;
  };
  const listed = (await list(api, 'prices?provider=anthropic')).find(({ model }) => model === id);
  const listedCost = 1000 * (100 * listed.input + 10 * listed.output);
  assert.equal(await cost(), listedCost);
  await api.refused(400, /built-in price cannot/, 'DELETE', `/v1/x/prices/${listed.id}`);

  const own = await api.post('/v1/x/prices', {
    provider: 'anthropic',
    model: id,
    input: 0.07,
    output: 0,
  });
  assert.deepEqual([listed.source, own.source], ['built_in', 'operator']);
  await server.restart();
  assert.equal(await cost(), 7000);

  await api.json('DELETE', `/v1/x/prices/${own.id}`);
  assert.equal(await cost(), listedCost);
  assert.equal((await list(api, 'usage'))[0].cost_nano_usd, 2 * listedCost + 7000);
});

test('a cost that the provider names is taken as it is, and needs no price', async (t) => {
  const { api, model } = await ownStack(t, { provider: 'openrouter' });
  const usage = { prompt_tokens: 5, completion_tokens: 5, cost: 0.000123 };
  await (await api.session()).say(model.script(replyWith([{ choices: [], usage }])));
  const [day] = await list(api, 'usage');
  assert.deepEqual([day.cost_nano_usd, day.cost_source], [123_000, 'provider_reported']);
});

test('reports add up by day, agent, key, model and session, and outlast a session', async (t) => {
  const { api, model } = await pricedStack(t);
  const key = await api.post('/v1/api-keys', { name: 'payer' });
  api.key = key.secret_key;
  const priced = await api.session();
  const unpriced = await api.session({ model: 'other' });
  await priced.say(model.script(costing(2, bash('true')), costing(3)));
  await unpriced.say('Hello');

  const report = async (query) =>
    (await list(api, `usage?order=asc&${query}`)).map((row) => [
      row.id,
      row.requests,
      row.cost_nano_usd,
    ]);
  const [{ id: today, ...total }] = await list(api, 'usage');
  const agent = (await unpriced.read()).agent.id;
  assert.deepEqual(total, {
    ...total,
    requests: 3,
    requests_without_cost: 1,
    input_tokens: 50_100,
    cost_source: 'estimated',
  });
  for (const [group, first, second] of [
    ['session', priced.id, unpriced.id],
    ['agent', 'agent_assistant', agent],
    ['model', 'openai_compatible/scripted', 'openai_compatible/other'],
  ])
    assert.deepEqual(await report(`group_by=${group}`), [
      [first, 2, 5 * CENT],
      [second, 1, null],
    ]);
  assert.deepEqual(await report('group_by=api_key'), [[key.id, 3, 5 * CENT]]);
  assert.deepEqual(await report(`agent_id=${agent}`), [[today, 1, null]]);
  assert.deepEqual(await report('agent_id=nobody'), []);
  assert.deepEqual(await report(`created_at[lt]=${today}T00:00:00Z`), []);
  assert.deepEqual((await priced.read()).usage.list_cost, usd(5));

  const { next_page } = await api.get('/v1/x/usage?order=asc&group_by=session&limit=1');
  assert.deepEqual(await report(`group_by=session&page=${next_page}`), [[unpriced.id, 1, null]]);
  await api.json('DELETE', priced.path);
  assert.deepEqual(await report(''), [[today, 3, 5 * CENT]]);
});

describe("a session's budget, through the official SDK", () => {
  const stack = sharedStack();

  async function create(budget, agent = 'agent_assistant') {
    await setPrice(stack.api, 'scripted');
    const { id } = await stack.api.sdk.beta.sessions.create({
      agent,
      environment_id: 'env_default',
      budget,
    });
    return new Session(stack.api, id);
  }
  const update = (session, budget) => stack.api.sdk.beta.sessions.update(session.id, { budget });

  for (const [name, next] of [
    ['raising', limit(50)],
    ['removing', null],
  ]) {
    test(`pauses the turn, and ${name} it lets the turn go on`, async () => {
      const session = await create(limit(5));
      const stream = await session.watch();
      const asked = stack.model.requests.length;
      const step = costing(3, bash('true'));
      await session.send(userMessage(stack.model.script(step, step, costing(1))));
      assert.equal((await stream.next('session.status_idle')).stop_reason.type, 'budget_reached');
      assert.equal(stack.model.requests.length - asked, 2);
      assert.deepEqual((await session.read()).budget, limit(5));
      await assert.rejects(session.send(userMessage('More')), /budget_reached/);
      await assert.rejects(update(session, limit(6)), /budget_not_raised/);

      assert.deepEqual((await update(session, next)).budget, next);
      assert.equal((await stream.next('session.status_idle', 2)).stop_reason.type, 'end_turn');
      assert.deepEqual((await session.read()).usage.list_cost, usd(7));
      stream.close();
    });
  }

  test('is refused later than at creation, for nothing, or for a model without a price', async () => {
    await assert.rejects(update(await create(), limit(5)), /budget_create_only/);
    await assert.rejects(create(limit(0)), /budget_invalid_amount/);
    const { id } = await stack.api.agent({ model: 'unpriced' });
    await assert.rejects(create(limit(5), id), /model_not_budgetable.*unpriced has no price/);
  });
});

for (const period of ['daily', 'monthly']) {
  test(`a ${period} budget warns once, pauses over a restart, and can be raised`, async (t) => {
    const { api, model, server } = await pricedStack(t);
    const budget = await api.post('/v1/x/budgets', { period, limit: usd(10), alert_percent: 50 });
    assert.match(budget.renews_at, period === 'daily' ? /T00:00:00/ : /-01T00:00:00/);
    const session = await api.session();
    const steps = [4, 2, 2, 2].map((cents) => costing(cents, bash('true')));
    assert.equal(stopOf(await session.say(model.script(...steps, costing(1)))), 'budget_reached');
    assert.deepEqual(
      (await list(api, 'events?order=asc')).map((event) => [
        event.type,
        event.budget_id,
        event.spent_nano_usd,
      ]),
      [
        ['budget.threshold_reached', budget.id, 6 * CENT],
        ['budget.reached', budget.id, 10 * CENT],
      ],
    );
    await assert.rejects((await api.session()).send(userMessage('Hello')), /budget_reached/);

    await server.restart();
    assert.equal(model.requests.length, 4);
    await api.post(`/v1/x/budgets/${budget.id}`, { limit: usd(100) });
    await until(async () => (await session.events()).at(-1).stop_reason?.type === 'end_turn');
    assert.equal((await list(api, 'budgets'))[0].spent_nano_usd, 11 * CENT);
  });
}

test('the budget of an agent or a key stops no other', async (t) => {
  const { api, model } = await pricedStack(t);
  const first = await api.post('/v1/api-keys', { name: 'first' });
  api.key = first.secret_key;
  const second = await api.post('/v1/api-keys', { name: 'second' });
  const create = (whose) => api.post('/v1/x/budgets', { period: 'daily', limit: usd(1), ...whose });
  const ofKey = await create({ api_key_id: first.id });
  const ofAgent = await create({ agent_id: 'agent_assistant' });
  const [limited, other] = [await api.session(), await api.session({})];
  await limited.say(model.script(costing(1)));

  await assert.rejects(other.send(userMessage('Hello')), new RegExp(ofKey.id));
  api.key = second.secret_key;
  assert.equal(stopOf(await other.say('Hello')), 'end_turn');
  await assert.rejects(limited.send(userMessage('Hello')), new RegExp(ofAgent.id));
  await api.json('DELETE', `/v1/x/budgets/${ofAgent.id}`);
  assert.equal(stopOf(await limited.say('Hello')), 'end_turn');
});

test('concurrent sessions pass a budget only by their requests in flight', async (t) => {
  const { api, model } = await pricedStack(t);
  await api.post('/v1/x/budgets', { period: 'daily', limit: usd(1) });
  const held = gate();
  model.fallback = () => held;
  const sessions = await Promise.all(Array.from({ length: 12 }, () => api.session()));
  const turns = Promise.all(sessions.map((session) => session.say('Work')));
  await until(() => model.requests.length === sessions.length);
  held.open(costing(1, bash('true')));
  assert.deepEqual(new Set((await turns).map(stopOf)), new Set(['budget_reached']));
  assert.equal(model.requests.length, sessions.length);
  assert.equal((await list(api, 'events')).length, 2);
});

test('a model without a price is not asked under a budget', async (t) => {
  const { api, model } = await ownStack(t);
  await api.post('/v1/x/budgets', { period: 'daily', limit: usd(100) });
  const session = await api.session();
  const [{ error }] = ofType(await session.say('Hello'), 'session.error');
  assert.match(error.message, /openai_compatible\/scripted has no price/);
  assert.equal(model.requests.length, 0);

  await setPrice(api, 'scripted', { input: 0, output: 0 });
  assert.equal(stopOf(await session.say('Again')), 'end_turn');
});

test('a zero is not believed, and a refusal inside a stream is not charged', async (t) => {
  const { api, model } = await ownStack(t, { limits: { model_attempts: 1 } });
  await api.post('/v1/x/prices', {
    provider: 'openai_compatible',
    model: 'scripted',
    input: 1,
    output: 1,
  });
  const charged = async (step) => {
    const session = await api.session();
    await session.say(model.script(step));
    const { data } = await api.get(`/v1/x/usage/requests?session_id=${session.id}`);
    return data.map((row) => [row.usage_source, row.cost_source, row.cost_nano_usd > 0]);
  };
  assert.deepEqual(await charged({ text: 'ok', usage: { input: 0, output: 0 } }), [
    ['estimated', 'estimated', true],
  ]);
  assert.deepEqual(
    await charged({ text: 'ok', usage: { input: 9, output: 1, more: { cost: 0 } } }),
    [['provider_reported', 'estimated', true]],
  );
  assert.deepEqual(await charged({ frames: [{ error: { type: 'overloaded_error' } }] }), []);
});

test("a key's budget speaks up when set below what is spent, and goes with its key", async (t) => {
  const { api, model } = await ownStack(t);
  await api.post('/v1/x/prices', {
    provider: 'openai_compatible',
    model: 'scripted',
    input: 1,
    output: 1,
  });
  const old = await api.post('/v1/api-keys', { name: 'old' });
  api.key = old.secret_key;
  const next = await api.post('/v1/api-keys', { name: 'next' });
  const session = await api.session({});
  await session.say(
    model.script({ ...bash('true'), usage: { input: 20_000, output: 0 } }, async () => {
      await api.post('/v1/x/budgets', { period: 'monthly', limit: usd(1), api_key_id: old.id });
      assert.equal((await api.get('/v1/x/events')).data[0].type, 'budget.reached');
      return bash('true');
    }),
  );
  assert.equal((await session.events()).at(-1).stop_reason.type, 'budget_reached');

  api.key = next.secret_key;
  await api.json('DELETE', `/v1/api-keys/${old.id}`);
  await until(async () => (await session.events()).at(-1).stop_reason?.type === 'end_turn');
});

test('a budget needs a price even from a provider that reports costs', async (t) => {
  const { api, model } = await ownStack(t, { provider: 'openrouter' });
  await api.post('/v1/x/budgets', { period: 'daily', limit: usd(1) });
  const [{ error }] = ofType(await (await api.session()).say('Go'), 'session.error');
  assert.match(error.message, /has no price/);
  assert.deepEqual(model.requests, []);
});
