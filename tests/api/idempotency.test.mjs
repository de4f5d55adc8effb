import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { ofType, userMessage } from '../support/api.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';

const withKey = (key) => ({ headers: { 'idempotency-key': key } });

describe('Idempotency-Key', () => {
  const stack = sharedStack();

  test('a write that is repeated, even at once or after a restart, happens once', async () => {
    const { api } = stack;
    const create = () =>
      api.raw('POST', '/v1/sessions', { agent: 'agent_assistant' }, withKey('twins'));
    const replies = await Promise.all(Array.from({ length: 12 }, create));
    await stack.server.restart();
    replies.push(await create());
    assert.equal(new Set(await Promise.all(replies.map((reply) => reply.text()))).size, 1);
    assert.equal(replies.filter((reply) => !reply.headers.has('idempotency-replayed')).length, 1);
    assert.equal((await api.get('/v1/sessions')).data.length, 1);
  });

  test('every kind of write replays its answer', async () => {
    const { api } = stack;
    const session = await api.session();
    const environment = `/v1/environments/${(await api.post('/v1/environments', { name: 'a' })).id}`;
    for (const [method, path, body] of [
      ['POST', '/v1/agents', { name: 'a', model: 'm' }],
      ['PUT', '/v1/agents/agent_assistant', { version: 1, description: 'New.' }],
      ['POST', `${environment}/archive`],
      ['DELETE', environment],
      ['POST', `${session.path}/events`, { events: [userMessage('Once')] }],
      ['POST', `${session.path}/stop`],
      ['DELETE', session.path],
    ]) {
      const send = async () => ({
        ...(await api.json(method, path, body, withKey(method + path))),
        stats: 'changes with time',
      });
      assert.deepEqual(await send(), await send(), path);
    }
  });

  test('a key with another body or route is a conflict, and a failure uses none up', async () => {
    const { api } = stack;
    await api.refused(400, /model is required/, 'POST', '/v1/agents', { name: 'a' }, withKey('k'));
    await api.post('/v1/agents', { name: 'a', model: 'm' }, withKey('k'));
    const error = await api.refused(
      409,
      /different request/,
      'POST',
      '/v1/agents',
      { name: 'b', model: 'm' },
      withKey('k'),
    );
    assert.equal(error.code, 'idempotency_conflict');
    await api.refused(409, /different request/, 'POST', '/v1/x/reload', {}, withKey('k'));
    await api.refused(400, /at most 255/, 'POST', '/v1/x/reload', {}, withKey('k'.repeat(256)));
  });

  test('a streamed message that is repeated streams the same turn again', async () => {
    const session = await stack.api.session();
    const send = async () =>
      (
        await stack.api.stream(
          'POST',
          `${session.path}/messages`,
          { content: 'Hello' },
          withKey('stream').headers,
        )
      ).done;
    assert.deepEqual(await send(), await send());
    assert.equal(ofType(await session.events(), 'user.message').length, 1);
  });

  test("a deleted session's answers are gone, and their writes are not made again", async () => {
    const body = { agent: 'agent_assistant', title: 'Private' };
    const { id } = await stack.api.post('/v1/sessions', body, withKey('deleted'));
    await stack.api.json('DELETE', `/v1/sessions/${id}`);
    await stack.api.refused(404, /deleted since/, 'POST', '/v1/sessions', body, withKey('deleted'));
  });
});

test("a replay shows no API key's secret, and no caller another's answer", async (t) => {
  const { api, server } = await ownStack(t, { env: { MANAGED_AGENTS_API_KEY: 'one,two' } });
  const create = () => api.post('/v1/api-keys', { name: 'new' }, withKey('k'));
  api.key = 'one';
  const { secret_key, ...rest } = await create();
  assert.deepEqual(await create(), rest);
  assert.ok(!fs.readFileSync(`${server.state}/data.db-wal`).includes(secret_key));
  await server.restart();
  assert.deepEqual(await create(), rest);
  api.key = 'two';
  assert.notEqual((await create()).id, rest.id);
});
