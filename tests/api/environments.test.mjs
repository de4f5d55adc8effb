import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { sharedStack } from '../support/stack.mjs';

describe('environments', () => {
  const stack = sharedStack();

  test('an environment without a config is like the default one', async () => {
    const { config } = await stack.api.post('/v1/environments', { name: 'plain' });
    assert.deepEqual(config, (await stack.api.get('/v1/environments/env_default')).config);
  });

  test('an update to an environment keeps the parts that it leaves out', async () => {
    const { environments } = stack.api.sdk.beta;
    const { id } = await environments.create({
      name: 'limited',
      description: 'Kept.',
      metadata: { a: '1', b: '2' },
      config: { type: 'cloud', networking: { type: 'limited', allowed_hosts: ['example.com'] } },
    });
    await environments.update(id, {
      name: 'renamed',
      metadata: { a: '' },
      config: { type: 'cloud' },
    });
    const updated = await environments.update(id, {
      config: { type: 'cloud', networking: { type: 'limited', allow_mcp_servers: true } },
    });
    assert.deepEqual(
      [updated.name, updated.description, updated.metadata],
      ['renamed', 'Kept.', { b: '2' }],
    );
    assert.deepEqual(updated.config.networking, {
      type: 'limited',
      allowed_hosts: ['example.com'],
      allow_mcp_servers: true,
      allow_package_managers: false,
    });
  });

  test('an archived environment takes no sessions and no changes', async () => {
    const { environments, sessions } = stack.api.sdk.beta;
    const { id } = await environments.create({ name: 'old' });
    assert.ok((await environments.archive(id)).archived_at);
    const refusal = { errorCode: 'environment_archived' };
    await assert.rejects(
      sessions.create({ agent: 'agent_assistant', environment_id: id }),
      refusal,
    );
    await assert.rejects(environments.update(id, { name: 'new' }), refusal);
    assert.ok(!(await environments.list()).data.some((listed) => listed.id === id));
    assert.equal((await environments.list({ include_archived: true })).data[0].id, id);
  });

  test('an environment can be deleted once no session refers to it', async () => {
    const { environments, sessions } = stack.api.sdk.beta;
    const { id } = await environments.create({ name: 'used' });
    const session = await sessions.create({ agent: 'agent_assistant', environment_id: id });
    await assert.rejects(environments.delete(id), { status: 409 });
    await sessions.delete(session.id);
    assert.equal((await environments.delete(id)).environment_id, id);
    await assert.rejects(environments.retrieve(id), { status: 404 });
    await assert.rejects(environments.delete('env_default'), { status: 400 });
  });

  test('packages are refused rather than ignored', async () => {
    const create = (pattern, config) =>
      stack.api.refused(400, pattern, 'POST', '/v1/environments', { name: 'x', config });
    await create(/config.packages.pip is not supported/, {
      type: 'cloud',
      packages: { pip: ['numpy'] },
    });
    await create(/config.packages is not supported/, {
      packages: [{ manager: 'pip', package: 'numpy' }],
    });
  });
});
