import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ownStack, sharedStack } from '../support/stack.mjs';

describe('the environments command', () => {
  const stack = sharedStack();
  const run = (...args) => stack.server.cli(['environments', ...args]);

  async function output(...args) {
    const { code, stdout, stderr } = await run(...args);
    assert.equal(code, 0, stderr);
    return stdout;
  }
  const json = async (...args) => JSON.parse(await output(...args, '--json'));

  async function assertFails(status, pattern, ...args) {
    const { code, stdout, stderr } = await run(...args);
    assert.deepEqual([code, stdout], [status, ''], stderr);
    assert.match(stderr, pattern);
  }

  test('an environment is created, listed, inspected, updated and archived', async () => {
    const id = (await output('create', '--name', 'staging', '--hosting-type', 'local')).trim();
    assert.match(await output('list'), new RegExp(`^env_default\t.*\n${id}\tstaging\tlocal\t`));
    assert.match(await output('inspect', id), /^Name: +staging$/m);

    const { code, stderr } = await run('update', id, '--sandbox-provider', 'docker');
    assert.equal(code, 0);
    assert.match(stderr, /^Warning: .*docker is not registered/);
    assert.equal((await json('inspect', id)).sandbox_provider, 'docker');
    assert.equal(await output('worker-keys', id), '');

    assert.equal(await output('archive', id), `Archived ${id}.\n`);
    assert.ok(!(await json('list')).some((environment) => environment.id === id));
    await assertFails(3, /404/, 'inspect', id, '--json');
    await assertFails(1, /is archived/, 'archive', id);
  });

  test('renaming keeps the description and the config', async () => {
    const config = `{
      "sandbox_provider": "kubernetes",
      "image": "node:22-slim",
      "kubernetes": {
        "namespace": "agent-sandboxes",
        "context": "staging",
        "service_account": ""
      }
    }`;
    const made = await json('create', '--name=k', '--description=Pods', '--config-json', config);
    assert.deepEqual({ ...made.config, ...JSON.parse(config) }, made.config);
    const renamed = await json('update', made.id, '--name', 'nouvel été');
    assert.deepEqual(renamed, { ...made, name: 'nouvel été', updated_at: renamed.updated_at });
  });

  test('a wrong command line is refused with the option named, and sends nothing', async () => {
    const before = await json('list');
    for (const text of ['{"a":', '[]', '"x"', '7', 'null', ''])
      await assertFails(2, /--config-json must be/, 'create', '--name=x', '--config-json', text);
    await assertFails(2, /--name is required/, 'create', '--hosting-type', 'local');
    await assertFails(2, /what to change/, 'update', 'env_default');
    await assertFails(1, /one of: cloud, local, self/, 'create', '--name=x', '--hosting-type=sky');
    assert.deepEqual(await json('list'), before);
  });

  test('a worker key is created, listed without its secret, and revoked', async () => {
    const { id } = await json('create', '--name', 'rack', '--hosting-type', 'self_hosted');
    const expiry = '2999-01-01T00:00:00.000Z';
    const secret = await output('create-worker-key', id, '--name=7', '--expires-at', expiry);
    assert.match(secret, /^mawk_\w+\n$/);
    assert.ok(!(await output('worker-keys', id, '--json')).includes(secret.trim()));
    const [key] = await json('worker-keys', id);
    assert.equal(key.expires_at, expiry);
    await output('revoke-worker-key', id, key.id);
    assert.match(await output('worker-keys', id), /\trevoked\t/);
  });
});

test('environments follow config.yaml until the API changes them, and a start then says so', async (t) => {
  const { api, server } = await ownStack(t);
  const read = (id) => api.get(`/v1/environments/${id}`);
  const restartWith = (environments) => {
    server.write('.managed-agents/config.yaml', JSON.stringify({ environments }));
    return server.restart();
  };
  const { id: byApi } = await api.post('/v1/environments', { name: 'taken' });

  await restartWith({ local: { timeout: 7 }, ci: { sandbox_provider: 'local' }, bare: null });
  assert.equal((await read('env_default')).config.timeout, 7);
  assert.equal((await read('env_ci')).sandbox_provider, 'local');
  const bare = await read('env_bare');
  assert.doesNotMatch(server.output, /asks for another config/);

  await api.post('/v1/environments/env_default', { config: { timeout: 8 } });
  const docker = { sandbox_provider: 'docker' };
  await restartWith({ local: { timeout: 7 }, ci: docker, bare: {}, taken: docker });
  assert.equal((await read('env_default')).config.timeout, 8);
  assert.equal((await read('env_ci')).sandbox_provider, 'docker');
  assert.deepEqual(await read('env_bare'), bare);
  assert.equal((await api.get('/v1/environments')).data.length, 4);
  for (const id of ['env_default', byApi])
    assert.ok(server.output.includes(`asks for another config than ${id} has`));
});
