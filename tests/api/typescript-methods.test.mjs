// Each of the TypeScript SDK's methods, against the real stack.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { customTool, ofType, textOf, toolset, waitingFor } from '../support/api.mjs';
import { bash, call } from '../support/model.mjs';
import { openApiDocument, operationsOf } from '../support/openapi.mjs';
import { clientOf, collect, project } from '../support/sdk.mjs';
import { execute } from '../support/server.mjs';
import { ownStack, PROVIDER_KEY, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const pluck = async (list, name = 'id') => (await list).data.map((item) => item[name]);

describe("the TypeScript SDK's methods", () => {
  const stack = sharedStack();

  test('there is one for every route', async () => {
    const { stdout } = await execute('grep', ['-rhoE', '--include=*.js', "'/v1/[^']*'", project]);
    const lacking = operationsOf(openApiDocument())
      .map(({ path }) => path)
      .filter((path) => !stdout.includes(`'${path}'`));
    // A session has one thread, which is streamed and archived as the session.
    const thread = '/v1/sessions/{session_id}/threads/{thread_id}';
    assert.deepEqual(lacking.sort(), ['/', `${thread}/archive`, `${thread}/stream`]);
    assert.equal((await clientOf(stack).request('GET', '/')).name, 'managed-agents');
  });

  test('agents and templates', async () => {
    const { agents, templates } = clientOf(stack);
    const [{ agent: definition }] = await templates.list().all();
    assert.equal((await agents.validate(definition)).valid, true);
    const { id } = await agents.create({ ...definition, tools: [toolset('always_ask')] });
    const updated = await agents.update(id, { system: 'Be brief.' });
    assert.deepEqual([updated.version, updated.name], [2, definition.name]);
    assert.equal((await agents.update(id, await agents.get(id))).version, 2);
    assert.equal((await agents.get(id, { version: 1 })).version, 1);
    assert.deepEqual(await pluck(agents.versions(id), 'version'), [2, 1]);
    assert.equal((await agents.tools(id)).data[0].policy, 'always_ask');
    await agents.archive(id);
    assert.ok(!(await pluck(agents.list())).includes(id));
  });

  test('environments and worker keys', async () => {
    const { environments } = clientOf(stack);
    const { id } = await environments.create({ name: 'one', hosting_type: 'self_hosted' });
    await environments.update(id, { name: 'two' });
    assert.equal((await environments.get(id)).name, 'two');
    const key = await environments.createWorkerKey(id, { name: 'worker' });
    assert.match(key.secret_key, /^mawk_/);
    assert.deepEqual(await pluck(environments.workerKeys(id)), [key.id]);
    assert.ok((await environments.revokeWorkerKey(id, key.id)).revoked_at);
    assert.ok((await environments.archive(id)).archived_at);
    await assert.rejects(environments.get(id), { status: 404, type: 'not_found' });
    assert.equal((await environments.get(id, { includeArchived: true })).id, id);
    assert.equal((await environments.delete(id)).deleted, true);
    assert.deepEqual(await pluck(environments.list()), ['env_default']);
  });

  test('memory stores, memories and versions', async () => {
    const { memoryStores } = clientOf(stack);
    const { memories, versions } = memoryStores;
    const { id } = await memoryStores.create({ name: 'one' });
    await memoryStores.update(id, { name: 'two' });
    const first = await memories.create(id, { path: '/a/b', content: 'one' });
    await memories.create(id, { path: '/c', content: '' });
    await memories.update(id, first.id, { content: 'two' });
    assert.equal((await memories.get(id, first.id)).content, 'two');
    assert.equal((await memories.list(id, { limit: 1 }).all()).length, 2);
    const stale = { expected_content_sha256: first.content_sha256 };
    const refusal = { type: 'memory_precondition_failed_error' };
    await assert.rejects(memories.delete(id, first.id, stale), refusal);
    await memories.delete(id, first.id);
    assert.equal((await versions.list(id, { memory_id: first.id })).data.length, 3);
    assert.equal((await versions.get(id, first.memory_version_id)).content, 'one');
    assert.equal((await versions.redact(id, first.memory_version_id)).path, null);
    assert.deepEqual(await pluck(memoryStores.list(), 'name'), ['two']);
    assert.deepEqual(await memoryStores.archive(id), await memoryStores.get(id));
    assert.equal((await memoryStores.delete(id)).deleted, true);
  });

  test('sessions, their events and their threads', async () => {
    const { sessions } = clientOf(stack);
    const { id } = await sessions.create({ agent: 'agent_assistant' });
    assert.equal((await sessions.update(id, { title: 'Mine' })).title, 'Mine');
    const turn = await collect(
      sessions.message(id, stack.model.script({ thinking: 'Hm.', text: 'Yes.' })),
    );
    assert.deepEqual(await pluck(sessions.thinking(id), 'text'), ['Hm.']);
    const [last] = await sessions.events(id, { afterId: turn.at(-2).id }).all();
    assert.deepEqual(last, turn.at(-1));
    const [threadId] = await pluck(sessions.threads(id));
    assert.equal((await sessions.thread(id, threadId)).session_id, id);
    assert.deepEqual(await sessions.threadEvents(id, threadId), await sessions.events(id));
    assert.equal((await sessions.message(id, 'Again.', { stream: false })).accepted, true);
    assert.equal((await sessions.stop(id)).status, 'idle');
    await sessions.archive(id);
    assert.deepEqual(await pluck(sessions.list({ status: 'terminated', include_archived: true })), [
      id,
    ]);
    await sessions.delete(id);
    await assert.rejects(sessions.get(id), { status: 404 });
  });

  test('approving, denying and answering calls', async () => {
    const { sessions, pending } = clientOf(stack);
    const session = await stack.api.session({ tools: [toolset('always_ask'), customTool('ask')] });
    const steps = [bash('echo a'), bash('echo b'), bash('echo c'), call('ask', {})];
    const calls = steps.flatMap((step) => step.calls);
    const ids = waitingFor(await collect(sessions.chat(session.id, stack.model.script({ calls }))));
    assert.equal((await pending.list({ session_id: session.id })).data.length, 4);
    await sessions.approveTool(session.id, ids[0]);
    await sessions.approveTool(session.id, ids[1], { command: 'echo changed' });
    await sessions.denyTool(session.id, ids[2], 'Not today.');
    await sessions.customToolResult(session.id, ids[3], 'No idea.', { isError: true });
    await until(async () => ofType(await session.events(), 'agent.message').length);
    const events = await session.settled();
    assert.match(
      ofType(events, 'agent.tool_result').map(textOf).sort().join(),
      /Not today.*,a\s*,changed/s,
    );
    const [answer] = ofType(events, 'user.custom_tool_result');
    assert.deepEqual([textOf(answer), answer.is_error], ['No idea.', true]);
  });

  test('interrupting, runs and the runner', async () => {
    const { sessions, runs, runner } = clientOf(stack);
    const session = await stack.api.session();
    const latest = async () => (await runs.list({ session_id: session.id, kind: 'turn' })).data[0];
    await sessions.sendMessage(session.id, stack.model.script({ text: [gate()] }));
    await sessions.interrupt(session.id);
    await session.settled();
    assert.equal((await runs.get((await latest()).id)).status, 'cancelled');

    assert.match((await runner.drain()).status, /^drain/);
    const again = await runs.retry((await latest()).id);
    assert.equal((await runner.get()).runs.queued, 1);
    assert.equal((await runs.cancel(again.id)).id, again.id);
    assert.equal((await runner.resume()).status, 'running');
    await session.settled();
    await stack.tools(session, bash('true'));
    assert.ok((await pluck(runner.sandboxes(), 'session_id')).includes(session.id));
  });

  test('providers, presets, prices, budgets and usage', async () => {
    const { providers, presets, models, prices, budgets, usage } = clientOf(stack);
    const where = { vendor: 'openai_compatible', base_url: stack.model.url };
    const { id } = await providers.create({ name: 'own', api_key: 'first-key', ...where });
    await providers.update(id, { api_key: PROVIDER_KEY });
    assert.equal((await providers.get(id)).api_key_version, 2);
    assert.deepEqual(await pluck(providers.models(id)), ['scripted']);
    assert.equal((await providers.test(id)).ok, true);

    await presets.create({ name: 'one', provider: 'own', model: 'scripted' });
    await presets.duplicate('one', { name: 'two' });
    await presets.archive('two');
    assert.deepEqual(await pluck(presets.list()), [(await presets.get('one')).id]);
    assert.ok((await pluck(models.list())).includes((await models.get('one')).id));

    const price = await prices.set({ provider: 'own', model: 'scripted', input: 1000, output: 0 });
    assert.deepEqual(await pluck(prices.list({ provider: 'own' })), [price.id]);
    const agent = await stack.api.agent({ model: 'one' });
    const limit = { amount: '100', currency: 'USD' };
    const budget = await budgets.create({ period: 'monthly', limit, agent_id: agent.id });
    await budgets.update(budget.id, { alert_percent: 5 });
    const { sessions } = clientOf(stack);
    const { id: session_id } = await sessions.create({ agent: agent.id });
    await collect(sessions.chat(session_id, 'Hello'));
    assert.equal((await budgets.get(budget.id)).spent_nano_usd, 1e8);
    assert.deepEqual(await pluck(usage.report({ session_id }), 'cost_nano_usd'), [1e8]);
    assert.deepEqual(await pluck(usage.requests({ session_id }), 'input_tokens'), [100]);
    assert.deepEqual(await pluck(usage.events(), 'budget_id'), [budget.id]);

    await budgets.delete(budget.id);
    assert.deepEqual(await pluck(budgets.list()), []);
    assert.equal((await prices.delete(price.id)).deleted, true);
    await providers.delete((await providers.create({ name: 'spare', ...where })).id);
    assert.deepEqual(await pluck(providers.list()), [id]);
  });

  test('the runtime, its logs and its metrics', async () => {
    const { runtime, logs, metrics, activity } = clientOf(stack);
    await (await stack.api.session()).say('Hello');
    assert.equal((await runtime.health()).status, 'healthy');
    assert.equal((await runtime.get()).auth_enabled, false);
    assert.equal((await runtime.workspace()).root, stack.server.workspace);
    assert.deepEqual((await runtime.reload()).errors, []);
    assert.equal((await runtime.rotateSecrets()).source, 'file');
    assert.equal((await runtime.openapi()).openapi, '3.1.0');
    assert.equal((await logs.list({ limit: 1 })).data.length, 1);
    assert.match(await metrics.prometheus(), /^http_requests_total/m);
    assert.ok((await metrics.summary()).sessions.total > 0);
    assert.ok((await activity.list({ interval: 'day' })).data[0].turns > 0);
  });

  test('keys, signing in and restarting', async (t) => {
    const own = await ownStack(t);
    const stranger = clientOf(own);
    const { secret_key: apiKey } = await stranger.apiKeys.create({ name: 'first' });
    const { apiKeys, runtime } = clientOf(own, { apiKey });
    await assert.rejects(stranger.agents.list(), { status: 401, type: 'authentication_error' });
    await apiKeys.delete((await apiKeys.create({ name: 'second' })).id);
    assert.deepEqual(await pluck(apiKeys.list(), 'name'), ['first']);

    const headers = {};
    async function fetch(url, init) {
      const response = await own.api.fetch(url, init);
      headers.cookie ??= response.headers.get('set-cookie').split(';')[0];
      return response;
    }
    const { signIn } = clientOf(own, { fetch, headers });
    headers['x-sign-in-proof'] = (await signIn.create(apiKey)).proof;
    assert.equal((await signIn.get()).key_name, 'first');
    assert.equal((await signIn.delete()).signed_in, false);

    const { started_at: before } = await runtime.get();
    assert.equal((await runtime.restart()).restarting, true);
    await until(async () => (await runtime.get({ maxRetries: 10 })).started_at !== before);
  });
});
