import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { execute } from '../support/server.mjs';
import { isRoot, ownStack } from '../support/stack.mjs';

async function curlStatus(url, args = [], options = {}) {
  const { stdout } = await execute(
    'curl',
    ['-gso', '/dev/null', '-w', '%{http_code}', ...args, url],
    { cwd: '/', ...options },
  );
  return Number(stdout);
}

test('without a key, a foreign Host or Origin and a proxied request are refused', async (t) => {
  const { server } = await ownStack(t);
  const status = (header) => curlStatus(`${server.url}/v1/agents`, ['-H', header]);
  for (const header of [
    'Host: localhost:1',
    'Host: [::1]:1',
    `Origin: ${server.url}`,
    'x-api-key: any',
  ]) {
    assert.equal(await status(header), 200, header);
  }
  for (const header of [
    'Host: example.com',
    'Host: 127.0.0.1.example.com',
    'Origin: http://example.com',
    'Origin: http://127.0.0.1:1',
    'Origin: null',
    'X-Forwarded-For: 127.0.0.1',
  ]) {
    assert.equal(await status(header), 403, header);
  }
});

test(
  "without a key, only the server's own user and root get in",
  { skip: !isRoot && 'needs root' },
  async (t) => {
    const { server } = await ownStack(t, { uid: 4343 });
    const as = (uid) => curlStatus(`${server.url}/v1/agents`, [], { uid, gid: uid });
    assert.deepEqual([await as(4343), await as(0), await as(4344)], [200, 200, 403]);

    // A socket that was closed right after its request reports uid 0.
    const body = '{"name":"intruder","model":"m"}';
    const request = `POST /v1/agents HTTP/1.0\\r\\nHost: localhost\\r\\nContent-Length: ${body.length}\\r\\n\\r\\n${body}`;
    const script = `for i in $(seq 200); do printf '${request}' > /dev/tcp/127.0.0.1/${server.port}; done`;
    assert.equal(
      (await execute('bash', ['-c', script], { uid: 4344, gid: 4344, cwd: '/' })).code,
      0,
    );
    assert.doesNotMatch((await server.cli(['list'])).stdout, /intruder/);
  },
);

test('the first key turns authentication on, and revoking one ends its streams', async (t) => {
  const { api, server } = await ownStack(t);
  const session = await api.session();
  const keyless = await session.watch();
  const first = await api.post('/v1/api-keys', { name: 'first' });
  await keyless.done;

  await api.refused(401, /Send an API key/, 'GET', '/v1/agents');
  await api.refused(401, /Send an API key/, 'GET', '/v1/no-such-route');
  await api.refused(401, /not valid/, 'GET', '/v1/agents', undefined, {
    headers: { 'x-api-key': 'ma_wrong' },
  });
  await api.get('/v1/x/health');
  await api.get('/v1/agents', {
    headers: { 'x-api-key': first.secret_key, origin: 'http://example.com' },
  });

  api.key = first.secret_key;
  assert.equal((await api.sdk.beta.agents.list()).data.length, 1);
  const stream = await session.watch();
  const second = await api.post('/v1/api-keys', { name: 'second' });
  api.key = second.secret_key;
  const survivor = await session.watch();
  await api.json('DELETE', `/v1/api-keys/${first.id}`);
  await session.say('Hello');
  assert.deepEqual(await stream.done, []);
  await survivor.next('session.status_idle');
  await api.refused(401, /not valid/, 'GET', '/v1/agents', undefined, {
    headers: { authorization: `Bearer ${first.secret_key}` },
  });

  await api.refused(409, /last key/, 'DELETE', `/v1/api-keys/${second.id}`);
  assert.deepEqual(
    (await api.get('/v1/api-keys')).data.map((key) => [key.name, key.secret_key]),
    [['second', undefined]],
  );
  for (const file of ['data.db', 'data.db-wal', 'logs/runtime.log']) {
    assert.ok(!fs.readFileSync(`${server.state}/${file}`).includes(second.secret_key), file);
  }
});

test('MANAGED_AGENTS_API_KEY gives keys for as long as it is set', async (t) => {
  const { api, server } = await ownStack(t, { env: { MANAGED_AGENTS_API_KEY: 'one, two' } });
  assert.match((await server.cli(['list'])).stderr, /--api-key/);
  assert.equal((await server.cli(['list', '--api-key', 'two'])).code, 0);
  assert.equal((await server.cli(['list'], { env: { MANAGED_AGENTS_API_KEY: 'one' } })).code, 0);
  api.key = 'one';
  await api.refused(
    400,
    /MANAGED_AGENTS_API_KEY/,
    'DELETE',
    `/v1/api-keys/${(await api.get('/v1/api-keys')).first_id}`,
  );

  server.env = { MANAGED_AGENTS_API_KEY: 'three' };
  await server.restart();
  await api.refused(401, /not valid/, 'GET', '/v1/agents');
});

test(
  'an address that others can reach gets a key, shown once',
  { skip: !isRoot && 'needs root' },
  async (t) => {
    // In a network namespace of its own, so that "every address" is only a private loopback.
    const wrapper = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
    const { server } = await ownStack(t, { wrapper, args: ['--host', '0.0.0.0'] });
    const [key] = /ma_\w{40}/.exec(server.output);
    await server.restart();
    assert.equal(server.output.match(/ma_\w{40}/g).length, 1);

    const list = (...args) =>
      execute('nsenter', [
        `--net=/proc/${server.process.pid}/ns/net`,
        server.program,
        'list',
        '-p',
        server.port,
        ...args,
      ]);
    assert.deepEqual([(await list()).code, (await list('-k', key)).code], [4, 0]);
  },
);
