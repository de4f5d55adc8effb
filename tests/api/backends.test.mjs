import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { errorsOf, ofType, Session, textOf } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

const KUBERNETES = {
  sandbox_provider: 'kubernetes',
  image: 'node:22-slim',
  kubernetes: { namespace: 'agent-sandboxes', context: 'staging', service_account: '' },
};

describe('sandbox backends', () => {
  const stack = sharedStack();
  const create = (body) => stack.api.post('/v1/environments', { name: 'x', ...body });
  const update = ({ id }, body) => stack.api.post(`/v1/environments/${id}`, body);
  const refused = (pattern, body, path = '/v1/environments') =>
    stack.api.refused(400, pattern, 'POST', path, { name: 'x', ...body });
  const backendOf = (environment) =>
    [
      environment.hosting_type,
      environment.sandbox_provider,
      environment.effective_sandbox_provider,
      environment.config.type,
    ].join();

  async function sessionIn({ id }) {
    const body = { agent: 'agent_assistant', environment_id: id };
    return new Session(stack.api, (await stack.api.post('/v1/sessions', body)).id);
  }

  test('every spelling of a backend gives the same environment', async () => {
    const spellings = {
      'cloud,,local,cloud': [{}, { hosting_type: 'cloud' }, { config: { type: 'cloud' } }],
      'local,local,local,cloud': [{ hosting_type: 'local' }, { sandbox_provider: 'local' }],
      'docker,docker,docker,cloud': [
        { hosting_type: 'docker' },
        { hosting_type: 'local', sandbox_provider: 'docker' },
        { hosting_type: 'cloud', config: { sandbox_provider: 'docker' } },
        { sandbox_provider: 'docker', config: { sandbox_provider: 'local' } },
      ],
      'self_hosted,self_hosted,self_hosted,self_hosted': [
        { config: { type: 'self_hosted' } },
        { hosting_type: 'self_hosted' },
        { config: { hosting_type: 'self_hosted' } },
        { sandbox_provider: 'self_hosted' },
      ],
    };
    for (const [expected, bodies] of Object.entries(spellings)) {
      const made = await Promise.all(bodies.map(create));
      for (const environment of made) {
        assert.equal(backendOf(environment), expected);
        assert.deepEqual(environment.config, made[0].config);
      }
    }
  });

  test('an update changes the backend only if it speaks of it', async () => {
    const environment = await create({ sandbox_provider: 'docker' });
    for (const [body, expected] of [
      [{ name: 'renamed' }, 'docker'],
      [{ config: { type: 'cloud', timeout: 5 } }, 'docker'],
      [{ config: { type: 'self_hosted' } }, 'self_hosted'],
      [{ config: { timeout: 6 } }, 'self_hosted'],
      [{ config: { type: 'cloud' } }, null],
      [{ hosting_type: 'kubernetes' }, 'kubernetes'],
      [{ hosting_type: 'cloud' }, null],
      [{ hosting_type: 'local' }, 'local'],
      [{ sandbox_provider: null }, null],
    ])
      assert.equal((await update(environment, body)).sandbox_provider, expected);
  });

  test('a config that was read can be sent back', async () => {
    for (const config of [KUBERNETES, { type: 'self_hosted', timeout: 9 }, {}]) {
      const environment = await create({ config });
      assert.deepEqual({ ...environment.config, ...config }, environment.config);
      const again = await update(environment, { config: environment.config });
      assert.deepEqual(again.config, environment.config);
    }
  });

  test('the namespace is an RFC 1123 label, and `default` if none is given', async () => {
    const config = (namespace) => ({ config: { ...KUBERNETES, kubernetes: { namespace } } });
    for (const name of ['a', '0-a', 'a'.repeat(63), undefined])
      assert.equal((await create(config(name))).config.kubernetes.namespace, name ?? 'default');
    for (const name of ['', 'Agents', '-a', 'a-', 'a.b', 'a_b', 'a\n', 'é', 'a'.repeat(64)])
      await refused(/^config.kubernetes.namespace must be a lowercase RFC 1123/, config(name));
  });

  test('`network` is another spelling of config.networking', async () => {
    const network = {
      type: 'limited',
      allowed_hosts: ['example.com'],
      allow_package_manager_network_access: true,
    };
    for (const body of [{ network, packages: [] }, { config: { network } }])
      assert.deepEqual((await create(body)).config.networking, {
        type: 'limited',
        allowed_hosts: ['example.com'],
        allow_mcp_servers: false,
        allow_package_managers: true,
      });
    await refused(/^network differs/, { network, config: { networking: { type: 'limited' } } });
    await refused(/^network.allowed_hosts/, { network: { ...network, type: 'unrestricted' } });
  });

  test('what cannot be honoured, or contradicts itself, is refused by name', async () => {
    const docker = (config) => ({ sandbox_provider: 'docker', config });
    for (const [pattern, body] of [
      [/^sandbox_provider must be one of: local, docker, kub/, { sandbox_provider: 'e2b' }],
      [/^hosting_type must be one of/, { hosting_type: 'remote' }],
      [/^sandbox_provider cannot be/, { hosting_type: 'self_hosted', sandbox_provider: 'local' }],
      [/^config.type cannot be/, { hosting_type: 'local', config: { type: 'self_hosted' } }],
      [/^config.image cannot be honoured/, { config: { image: 'node' } }],
      [/^config.image must be/, docker({ image: '--privileged' })],
      [/^config.kubernetes cannot be honoured by the docker/, docker({ kubernetes: {} })],
      [/^config.networking cannot/, { hosting_type: 'self_hosted', network: { type: 'limited' } }],
      [/^config.resources.memory must be/, docker({ resources: { memory: 'lots' } })],
      [/^config.resources.cpu must be/, docker({ resources: { cpu: 0 } })],
      [/interval_seconds is not supported/, { config: { snapshot: { interval_seconds: 5 } } }],
      [/^config.timeout must be at least 1/, { config: { timeout: 0 } }],
      [/^config must be an object/, { config: [] }],
    ])
      await refused(pattern, body);

    const environment = await create(docker({ image: 'node' }));
    const local = { sandbox_provider: 'local' };
    await refused(/^config.image cannot/, local, `/v1/environments/${environment.id}`);
    const moved = await update(environment, { ...local, config: { image: null } });
    assert.equal(moved.config.image, undefined);
  });

  test('limits that the backend cannot enforce are shown and logged', async () => {
    const config = { resources: { memory: '512m', cpu: 1.5 } };
    const environment = await create({ config });
    const warning = 'config.resources is not enforced: the local backend has no resource limits.';
    assert.deepEqual(environment.config.resources, config.resources);
    assert.deepEqual(environment.warnings, [warning]);
    const log = `${stack.server.state}/logs/runtime.log`;
    await until(() => fs.readFileSync(log, 'utf8').includes(`${environment.id}: ${warning}`));
    const { warnings } = await update(environment, { sandbox_provider: 'docker' });
    assert.doesNotMatch(warnings.join(), /resources/);
    assert.deepEqual((await create({})).warnings, []);
  });

  for (const backend of ['docker', 'kubernetes', 'self_hosted'])
    test(`a call fails on ${backend}, which is not registered, and never runs here`, async () => {
      const environment = await create({ sandbox_provider: backend });
      const session = await sessionIn(environment);
      const absence = new RegExp(`${backend} is not registered.* Registered backends: local\\.$`);
      assert.match(environment.warnings[0], absence);
      assert.deepEqual(errorsOf(await session.say('No tool is needed for this.')), []);

      const events = await session.say(stack.model.script(bash('touch ran')));
      const [result] = ofType(events, 'agent.tool_result');
      assert.ok(result.is_error);
      assert.match(textOf(result), absence);
      assert.match(ofType(events, 'session.error')[0].error.message, absence);
      assert.ok(!fs.existsSync(`${stack.server.state}/sandbox/${session.id}`));

      await update(environment, { sandbox_provider: 'local' });
      const [listing] = await stack.tools(session, bash('ls; echo end'));
      assert.equal(listing.text, 'end\n');
    });

  test('a session that has a local sandbox leaves it when its environment moves', async () => {
    const environment = await create({});
    const session = await sessionIn(environment);
    await stack.tools(session, bash('true'));
    await update(environment, { sandbox_provider: 'docker' });
    const [result] = await stack.tools(session, bash('touch ran'));
    assert.match(result.text, /docker is not registered/);
    assert.deepEqual(fs.readdirSync(`${stack.server.state}/sandbox/${session.id}/workspace`), []);
  });

  test("an environment's timeout bounds its commands", async () => {
    const session = await sessionIn(await create({ config: { timeout: 1 } }));
    const [result] = await stack.tools(session, bash('sleep 600', { timeout_ms: 200_000 }));
    assert.match(result.text, /timed out after 1000 ms/);
  });
});
