import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

describe('worker keys', () => {
  const stack = sharedStack();

  async function environment() {
    const body = { name: 'workers', hosting_type: 'self_hosted' };
    const { id } = await stack.api.post('/v1/environments', body);
    const path = `/v1/environments/${id}`;
    return { id, path, keys: `${path}/worker-keys` };
  }
  const statuses = async (keys) => (await stack.api.get(keys)).data.map((key) => key.status);

  test('the secret is shown once, and is neither stored nor replayed', async () => {
    const { id, keys } = await environment();
    const headers = { 'idempotency-key': 'once' };
    const create = () => stack.api.post(keys, { name: 'ci', metadata: { rack: 7 } }, { headers });
    const { secret_key, ...key } = await create();
    assert.match(secret_key, /^mawk_\w{40}$/);
    assert.ok(secret_key.startsWith(key.key_prefix.slice(0, -3)));
    assert.deepEqual([key.environment_id, key.status, key.metadata], [id, 'active', { rack: '7' }]);
    assert.deepEqual(await create(), key);
    assert.deepEqual((await stack.api.get(keys)).data, [key]);
    for (const file of ['data.db', 'data.db-wal', 'logs/runtime.log'])
      assert.ok(!fs.readFileSync(`${stack.server.state}/${file}`).includes(secret_key), file);
  });

  test('a key is revoked once, and only through its own environment', async () => {
    const [own, other] = [await environment(), await environment()];
    const { id } = await stack.api.post(own.keys, { name: 'old' });
    await stack.api.post(own.keys, { name: 'new' });
    await stack.api.refused(404, /No worker key/, 'POST', `${other.keys}/${id}/revoke`);
    assert.deepEqual(await statuses(own.keys), ['active', 'active']);
    const revoked = await stack.api.post(`${own.keys}/${id}/revoke`);
    assert.ok(revoked.revoked_at);
    assert.deepEqual(await stack.api.post(`${own.keys}/${id}/revoke`), revoked);
    assert.deepEqual(await statuses(own.keys), ['active', 'revoked']);
    assert.deepEqual(await statuses(other.keys), []);
  });

  test('a key expires at its time, which has to lie ahead', async () => {
    const { keys } = await environment();
    const refused = (pattern, expires_at) =>
      stack.api.refused(400, pattern, 'POST', keys, { name: 'x', expires_at });
    await refused(/expires_at must be an RFC 3339 time/, 'soon');
    await refused(/expires_at must be in the future/, '2020-01-01T00:00:00Z');
    await stack.api.post(keys, { name: 'late', expires_at: '2999-01-01T00:00:00+02:00' });
    await until(async () => {
      const expires_at = new Date(Date.now() + 200).toISOString();
      return (await stack.api.raw('POST', keys, { name: 'soon', expires_at })).ok;
    });
    await until(async () => (await statuses(keys)).join() === 'expired,active');
  });

  test('archiving an environment revokes its keys, and deleting it removes them', async () => {
    const { path, keys } = await environment();
    await stack.api.post(keys, { name: 'ci' });
    await stack.api.post(`${path}/archive`);
    assert.deepEqual(await statuses(keys), ['revoked']);
    await stack.api.refused(400, /is archived/, 'POST', keys, { name: 'more' });
    await stack.api.json('DELETE', path);
    await stack.api.refused(404, /No environment/, 'GET', keys);
    // The next environment takes the place of that row.
    assert.deepEqual(await statuses((await environment()).keys), []);
  });
});
