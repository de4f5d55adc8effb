// What all of the TypeScript SDK's methods share: errors, retries, limits on time, and paging.
import assert from 'node:assert/strict';
import { getEventListeners, once } from 'node:events';
import http from 'node:http';
import { describe, test } from 'node:test';
import { clientOf, collect, sdk } from '../support/sdk.mjs';
import { sharedStack } from '../support/stack.mjs';

const { ManagedAgentsApiError, ManagedAgentsConnectionError, RuntimeSettingsValidationError } = sdk;
const AGENT = { name: 'tester', model: 'default' };

describe('the TypeScript client', () => {
  const stack = sharedStack();

  /** `meddle` gets each real response and how many came before it, and may give another. */
  function meddled(meddle = () => {}, options = {}) {
    const sent = [];
    async function fetch(url, init) {
      const count = sent.push({ ...init, url }) - 1;
      const response = await stack.api.fetch(url, init);
      return (await meddle(response, count)) ?? response;
    }
    return { sent, client: clientOf(stack, { fetch, ...options }) };
  }

  const drop = () => Promise.reject(new TypeError('fetch failed'));

  test('a refusal has its status, type, code, issues and request id', async () => {
    const client = clientOf(stack);
    const error = await client.agents.create({ ...AGENT, name: '' }).catch((thrown) => thrown);
    assert.ok(error instanceof ManagedAgentsApiError);
    assert.equal(error.message, 'API error 400: name cannot be empty.');
    assert.deepEqual(error.issues, [{ path: 'name', message: error.detail }]);
    assert.match(error.requestId, /^req_/);
    await assert.rejects(client.agents.get('agent_none'), { type: 'not_found', code: undefined });
  });

  test("a proxy's own error page has no type or code", async () => {
    for (const body of ['<h1>Forbidden</h1>', 'null', '{"error":"no"}']) {
      const { client } = meddled(() => new Response(body, { status: 403 }));
      const expected = { message: `API error 403: ${body}`, type: undefined, code: undefined };
      await assert.rejects(client.agents.list(), expected);
    }
  });

  test('a page from some other server is named as such', async () => {
    const { client } = meddled(
      () => new Response('<p>', { headers: { 'content-type': 'text/html' } }),
    );
    await assert.rejects(client.agents.list(), /text\/html. Is baseUrl right/);
    await assert.rejects(collect(client.changes.stream()), /not answer with a stream/);
  });

  test('it sends its key and the extra headers, and no anthropic-version', async () => {
    let count = 0;
    const headers = () => ({ 'X-Count': `${++count}`, 'x-who': 'client' });
    const { client, sent } = meddled(undefined, { apiKey: 'k', headers });
    await client.runtime.health();
    await client.runtime.health({ headers: { 'X-Who': 'call' } });
    assert.deepEqual(Object.fromEntries(sent[1].headers), {
      authorization: 'Bearer k',
      'x-count': '2',
      'x-who': 'call',
    });
  });

  test('a write whose answer is lost is sent again, and happens once', async () => {
    const faults = [drop, () => new Response('', { status: 502 })];
    const { client, sent } = meddled((response, count) => faults[count]?.());
    const { id } = await client.agents.create({ ...AGENT, name: 'once' });
    assert.equal(sent.length, 3);
    const made = (await client.agents.list().all()).filter((agent) => agent.name === 'once');
    assert.deepEqual([made.length, made[0].id], [1, id]);
  });

  test('it gives up after maxRetries, and never repeats a conflict', async () => {
    const lost = meddled(drop, { maxRetries: 1 });
    await assert.rejects(lost.client.agents.list(), ManagedAgentsConnectionError);
    assert.equal(lost.sent.length, 2);

    const { client, sent } = meddled();
    const stale = client.agents.update('agent_assistant', { system: 'New.', version: 9 });
    await assert.rejects(stale, { status: 409, type: 'conflict' });
    assert.equal(sent.length, 1);
  });

  test('a server that hangs ends in a timeout, or in the reason of a signal', async (t) => {
    const hanging = http.createServer((request, response) => {
      if (request.url === '/v1/sessions') response.write('{');
    });
    await once(hanging.listen(0, '127.0.0.1'), 'listening');
    t.after(() => hanging.close().closeAllConnections());
    const client = clientOf(stack, {
      baseUrl: `http://127.0.0.1:${hanging.address().port}`,
      fetch,
    });
    await assert.rejects(client.sessions.list({}, { timeoutMs: 200 }), { timedOut: true });
    await assert.rejects(client.agents.list({}, { timeoutMs: 50 }), { timedOut: true });
    const signal = AbortSignal.timeout(50);
    await assert.rejects(client.agents.list({}, { signal }), (error) => error === signal.reason);
  });

  test('a signal that outlives its calls keeps no listeners', async () => {
    const { signal } = new AbortController();
    const { client } = meddled((response, count) => (count ? response : drop()));
    const { id } = await client.sessions.create({ agent: 'agent_assistant' }, { signal });
    await assert.rejects(client.agents.get('agent_none', {}, { signal }));
    await collect(client.sessions.chat(id, 'Hello', { signal }));
    assert.deepEqual(getEventListeners(signal, 'abort'), []);
  });

  test('an id cannot lead to another route', async () => {
    const { client, sent } = meddled();
    for (const id of ['', undefined, '..', '../agents/agent_assistant'])
      await assert.rejects(client.sessions.get(id), /^TypeError: session_id cannot be/);
    assert.equal(sent.length, 0);
    await assert.rejects(client.sessions.get('a?b#c'), { status: 404, message: /a\?b#c/ });
    assert.throws(() => clientOf(stack, { baseUrl: 'localhost:1' }), /must start with http/);
  });

  test('a list is one page when awaited, and all of them when iterated', async () => {
    const { client, sent } = meddled(undefined, { baseUrl: `${stack.server.url}/` });
    const { id: agentId } = await client.agents.create(AGENT);
    const ids = [];
    while (ids.length < 5) ids.push((await client.sessions.create({ agent: agentId })).id);
    const query = { agentId, limit: 2, order: 'asc', statuses: ['idle', 'running'] };
    const list = async (more) =>
      (await client.sessions.list({ ...query, ...more }).all()).map((session) => session.id);

    const page = await client.sessions.list(query);
    assert.deepEqual([page.last_id, page.has_more], [ids[1], true]);
    assert.deepEqual(await list(), ids);
    assert.deepEqual(await list({ page: 2 }), ids.slice(2));
    assert.deepEqual(await list({ after_id: ids[0] }), ids.slice(1));
    assert.deepEqual(await list({ before_id: ids[3] }), [ids[1], ids[2], ids[0]]);

    sent.length = 0;
    for await (const session of client.sessions.list(query)) if (session.id === ids[1]) break;
    assert.equal(sent.length, 1);
  });

  test('a patch to the settings keeps the secret and the rest, and null removes', async () => {
    const { settings } = clientOf(stack);
    const before = await settings.get();
    const set = await settings.patch({ model: { options: { context_window: 9000 } } });
    assert.equal(set.saved_config.model.options.context_window, 9000);
    const unset = await settings.patch({ model: { options: { context_window: null } } });
    assert.deepEqual(unset.saved_config, before.saved_config);
    assert.equal(unset.saved_config.model.api_key, '********');
    assert.equal((await settings.test({ area: 'model' })).ok, true);
  });

  test('settings that are not valid are not written, and the errors name the variable', async () => {
    const { client, sent } = meddled();
    const error = await client.settings
      .patch({ model: { api_key: '${NO_SUCH_VARIABLE}' } })
      .catch((thrown) => thrown);
    assert.ok(error instanceof RuntimeSettingsValidationError);
    assert.equal(error.errors[0].path, 'model.api_key');
    assert.match(error.errors[0].message, /NO_SUCH_VARIABLE/);
    assert.ok(sent.every(({ method }) => method !== 'PUT'));
    const { revision } = await client.settings.get();
    await assert.rejects(client.settings.save(revision, {}), RuntimeSettingsValidationError);
  });

  test('a patch does not overwrite what someone saved meanwhile', async () => {
    const limit = (turn_seconds) => ({ loop_engine: { options: { turn_seconds } } });
    const { client, sent } = meddled(async (response, count) => {
      if (!count) await clientOf(stack).settings.patch(limit(111));
    });
    await assert.rejects(client.settings.patch(limit(222)), { status: 409 });
    assert.equal(sent.length, 3);
    assert.equal((await client.settings.get()).saved_config.loop_engine.options.turn_seconds, 111);
  });
});
