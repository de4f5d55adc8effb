// Fallback chains, and replies that are held to a schema.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { errorsOf, ofType, textOf } from '../support/api.mjs';
import { bash, ScriptedModel } from '../support/model.mjs';
import { ownStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

const DOWN = { status: 503, headers: { 'retry-after-ms': '1' }, body: { error: 'Down.' } };
const modelsOf = (events) => ofType(events, 'span.model_request_start').map(({ model }) => model);

/** Adds a provider with a scripted model of its own. */
async function addProvider(t, stack, name, connection) {
  const model = new ScriptedModel();
  await model.start();
  t.after(() => (model.stop(), assert.deepEqual(model.violations, [])));
  await stack.api.post('/v1/x/providers', {
    name,
    base_url: model.url,
    api_key: 'key',
    ...connection,
  });
  return model;
}

const addPreset = (stack, name, provider, settings) =>
  stack.api.post('/v1/x/model-presets', { name, provider, model: 'm', verify: false, settings });

test('a turn goes down its chain through all three wires, and the log says so', async (t) => {
  const stack = await ownStack(t, { limits: { model_attempts: 2 } });
  const first = await addProvider(t, stack, 'first', { vendor: 'anthropic' });
  const second = await addProvider(t, stack, 'second', { vendor: 'openai', api: 'responses' });
  await addPreset(stack, 'sturdy', 'first', { fallbacks: ['second/m', 'default'] });
  const session = await stack.api.session({ model: 'sturdy' });
  const stepThenFail = (step, failure) => {
    const steps = [step];
    return () => steps.shift() ?? failure;
  };
  first.intercept = stepThenFail({ thinking: 'Secret one.', ...bash('echo one') }, DOWN);
  second.intercept = stepThenFail(
    { thinking: 'Secret two.', ...bash('echo two') },
    { status: 401, body: { error: 'No.' } },
  );
  const events = await session.say('Go');

  assert.deepEqual(modelsOf(events), [
    ...Array(3).fill('first/m'),
    ...Array(2).fill('second/m'),
    'openai_compatible/scripted',
  ]);
  assert.equal(events.at(-1).stop_reason.type, 'end_turn');
  const [, toSecond, toLast] = ofType(events, 'session.error').map(({ error }) => error.message);
  assert.match(toSecond, /^first\/m has failed, so the turn goes on with second\/m\. .*503/);
  assert.match(toLast, /^second\/m has failed.*401/);

  const { history, body } = stack.model.requests.at(-1);
  assert.deepEqual(
    history.filter(({ role }) => role === 'tool').map(({ text }) => text),
    ['one\n', 'two\n'],
  );
  assert.doesNotMatch(JSON.stringify([body, second.requests[0].body]), /Secret/);

  first.intercept = () => {};
  assert.deepEqual(modelsOf(await session.say('Again')), ['first/m']);
  assert.match(JSON.stringify(first.requests.at(-1).body), /Secret one(?!.*Secret two)/);
});

test('a chain that is all down ends the turn, and a refused request does not use it', async (t) => {
  const stack = await ownStack(t, {
    limits: { model_attempts: 1 },
    config: { fallbacks: ['other'] },
  });
  const session = await stack.api.session();
  stack.model.intercept = () => DOWN;
  assert.deepEqual(errorsOf(await session.say('Go')), [
    'model_overloaded_error retrying',
    'model_overloaded_error exhausted',
  ]);
  stack.model.intercept = () => ({ status: 400, body: { error: 'Wrong.' } });
  assert.deepEqual(modelsOf(await session.say('Go')), ['openai_compatible/scripted']);
});

test('clients see only a reply that fits the output schema', async (t) => {
  const stack = await ownStack(t);
  const model = await addProvider(t, stack, 'own', { vendor: 'anthropic' });
  const output_schema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
  await addPreset(stack, 'counter', 'own', { output_schema });
  const session = await stack.api.session({ model: 'counter' });
  const steps = [{ text: 'Looking.', ...bash('true') }, 'Three.', '{"n":"3"}', '{"n":3}'];
  model.intercept = () => steps.shift() ?? 'Never JSON.';

  const events = await session.say('Count');
  assert.deepEqual(ofType(events, 'agent.message').map(textOf), ['Looking.', '{"n":3}']);
  assert.deepEqual(errorsOf(events), Array(2).fill('model_request_failed_error retrying'));
  assert.match(model.requests.at(-1).history.at(-1).text, /does not fit the output schema: n /);

  const failed = await session.say('Count again');
  assert.deepEqual(
    [ofType(failed, 'agent.message'), modelsOf(failed).length, errorsOf(failed).at(-1)],
    [[], 3, 'model_request_failed_error exhausted'],
  );
});

test('a restart does not cut short the wait that a provider asked for', async (t) => {
  const stack = await ownStack(t, { crashes: true });
  const session = await stack.api.session();
  const times = [];
  stack.model.intercept = () =>
    times.push(Date.now()) === 1
      ? { status: 429, headers: { 'retry-after': '3' }, body: {} }
      : 'Done.';
  await session.begin('Go');
  await until(async () => (await session.read()).status === 'rescheduling');
  await stack.server.restart('SIGKILL');
  await session.settled();
  assert.ok(times[1] - times[0] >= 2900);
});

test('a fallback is held to the first schema, and the options of `default` lie over a preset', async (t) => {
  const config = { id: 'strict', fallbacks: ['scripted'], max_output_tokens: 77 };
  const stack = await ownStack(t, { config });
  const first = await addProvider(t, stack, 'first', { vendor: 'openai_compatible' });
  await addPreset(stack, 'strict', 'first', { output_schema: { type: 'object' } });
  first.intercept = () => ({ status: 400, body: { error: { message: 'API key not valid.' } } });
  const replies = ['Plain text.', '{}'];
  stack.model.intercept = () => replies.shift();
  const events = await (await stack.api.session()).say('Go');
  assert.deepEqual(
    [first.requests[0].body.max_tokens, ofType(events, 'agent.message').map(textOf)],
    [77, ['{}']],
  );
});

test('adding or removing a provider sends no session to somebody else', async (t) => {
  const stack = await ownStack(t, { provider: 'openrouter', config: { id: undefined } });
  const router = await addProvider(t, stack, 'router', { vendor: 'openrouter' });
  await (await stack.api.session()).say('Hello');
  assert.deepEqual([stack.model.requests[0].body.model, router.requests], ['openrouter/auto', []]);

  await addProvider(t, stack, 'private', { vendor: 'ollama' });
  const session = await stack.api.session({ model: 'private/llama' });
  await stack.api.json('DELETE', '/v1/x/providers/private');
  const [{ error }] = ofType(await session.say('Confidential'), 'session.error');
  assert.deepEqual(
    [error.message, stack.model.requests.length],
    ['The provider private has been removed.', 1],
  );
});

test('a key that a provider quotes is hidden, also if it is short or escaped', async (t) => {
  const stack = await ownStack(t);
  for (const [name, api_key] of [
    ['a', 'abcd/efgh+ijkl/mnop=='],
    ['b', 'sk-Zx91kQp7'],
  ]) {
    const model = await addProvider(t, stack, name, { vendor: 'openai_compatible', api_key });
    const body = JSON.stringify({ error: { message: `Bad: ${api_key}` } }).replaceAll('/', '\\/');
    model.intercept = () => (request, response) => void response.writeHead(401).end(body);
    const events = await (await stack.api.session({ model: `${name}/m` })).say('Go');
    assert.match(ofType(events, 'session.error')[0].error.message, /Bad: \*{8}$/);
  }
});
