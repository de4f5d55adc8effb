// Storage connections, and blobs in a real MinIO.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { Minio, withoutMinio as skip } from '../support/minio.mjs';
import { bash } from '../support/model.mjs';
import { freePort } from '../support/port.mjs';
import { clientOf } from '../support/sdk.mjs';
import { contentOf, fork, loseSandbox, sh, snapshotsOf } from '../support/snapshots.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

const ALL = '/v1/x/storage-connections';
const MAIN = `${ALL}/main`;
const MIB = 1 << 20;

const choose = (stack, connection, cache_mib) =>
  clientOf(stack).settings.patch({
    storage: {
      artifacts: { provider: connection ? 's3' : 'local', options: { connection, cache_mib } },
    },
  });

/** Resolves with the connection, once it has these members. */
const reaches = (api, members, where = MAIN) =>
  until(async () => {
    const connection = await api.get(where);
    return Object.entries(members).every(([name, is]) => connection[name] === is) && connection;
  }, JSON.stringify(members));

const filesOf = (server) => path.join(server.state, 'files');
const onDisk = (server) => fs.readdirSync(filesOf(server));
const contentPath = (file) => `/v1/files/${file.id}/content`;
const outcomes = (report) => report.checks.map(({ name, status }) => `${name} ${status}`);

/** Without the starter skill, so that the test knows every blob. */
async function emptyStack(t, options) {
  const stack = await ownStack(t, options);
  await stack.api.json('DELETE', '/v1/skills/skill_example-skill');
  await until(() => !onDisk(stack.server).length);
  return stack;
}

async function upload(api, bytes) {
  return { ...(await api.upload('data.bin', bytes)), bytes };
}

async function assertWhole(api, file) {
  assert.ok((await api.download(file.id)).equals(file.bytes));
}

describe('a storage connection', () => {
  const stack = sharedStack({ env: { S3_SECRET: 'from-the-environment' } });
  const secret_access_key = 'a-secret-that-is-never-shown';
  let body;
  before(async () => {
    const endpoint = `http://127.0.0.1:${await freePort()}`;
    body = { name: 'main', endpoint, bucket: 'agents', access_key_id: 'id', secret_access_key };
  });

  it('has a key that can be replaced and never read, and nothing else that changes', async () => {
    const { api, server } = stack;
    const { storageConnections } = clientOf(stack);
    const made = await api.post(ALL, body);
    assert.deepEqual(
      [made.secret_access_key, made.key_version, made.region, made.path_style, made.status],
      ['********', 1, 'us-east-1', true, 'ok'],
    );
    for (const name of fs.readdirSync(server.state).filter((file) => file.startsWith('data.db')))
      assert.ok(!fs.readFileSync(path.join(server.state, name)).includes(secret_access_key));

    const key = { access_key_id: 'other', secret_access_key: '${S3_SECRET}' };
    const rotated = await storageConnections.update('main', key);
    assert.deepEqual([rotated.secret_access_key, rotated.key_version], ['${S3_SECRET}', 2]);
    assert.deepEqual((await storageConnections.list()).data, [await api.get(`${ALL}/${made.id}`)]);
    await api.refused(400, /only the key can change/, 'POST', MAIN, { ...key, bucket: 'other' });
    await api.refused(409, /already/, 'POST', ALL, body);
    await storageConnections.delete('main');
    await api.refused(404, /No storage connection/, 'POST', `${MAIN}/test`);
  });

  it('refuses bad input by name', async () => {
    const cases = [
      [{ name: 'Main' }, /^name/],
      [{ endpoint: 'localhost' }, /^endpoint must start with http/],
      [{ endpoint: body.endpoint.replace('//', '//id:secret@') }, /^endpoint cannot hold/],
      [{ bucket: 'a/b' }, /^bucket/],
      [{ bucket: 'agents\n' }, /^bucket/],
      [{ region: 'eu:west' }, /^region/],
      [{ prefix: 'a/../b' }, /^prefix/],
      [{ prefix: '/a' }, /^prefix/],
      [{ prefix: 'a?b' }, /^prefix/],
      [{ path_style: false }, /^path_style must be true for an IP address/],
      [{ access_key_id: 'a\r\nb' }, /^access_key_id/],
      [{ secret_access_key: ' ' }, /^secret_access_key is required/],
      [{ secret_access_key: '********' }, /is the mask/],
      [{ secret_access_key: '${UNSET}' }, /not set where the server runs/],
    ];
    for (const [change, pattern] of cases)
      await stack.api.refused(400, pattern, 'POST', ALL, { ...body, ...change });
    assert.deepEqual((await stack.api.get(ALL)).data, []);
  });

  it('has to exist to be chosen, and can be given up if it never worked', async () => {
    const { api } = stack;
    await assert.rejects(choose(stack, 'main'), /names no storage connection/);
    await api.post(ALL, body);
    await choose(stack, 'main');
    const file = await upload(api, randomBytes(10));
    assert.match((await reaches(api, { status: 'failing' })).problem, /cannot be reached/);
    await api.refused(409, /settings choose/, 'DELETE', MAIN);
    await choose(stack, null);
    await api.json('DELETE', MAIN);
    await assertWhole(api, file);
  });

  it('tries again when the store asks it to slow down', async (t) => {
    const objects = new Map();
    let count = 0;
    const store = http.createServer(async (request, response) => {
      const bytes = Buffer.concat(await request.toArray());
      if (count++ % 2 === 0) return response.writeHead(503).end('<Code>SlowDown</Code>');
      if (request.method === 'PUT') objects.set(request.url, bytes);
      response.end(request.method === 'GET' ? objects.get(request.url) : '');
    });
    await once(store.listen(0, '127.0.0.1'), 'listening');
    t.after(() => store.close());
    const endpoint = `http://127.0.0.1:${store.address().port}`;
    await stack.api.post(ALL, { ...body, name: 'busy', endpoint });
    assert.equal((await clientOf(stack).storageConnections.test('busy')).ok, true);
    assert.equal(count, 6);
  });
});

describe('blobs in S3', () => {
  const minio = new Minio();
  before(() => skip || minio.start());
  after(() => skip || minio.stop());

  async function connectedStack(t, cache_mib, options) {
    const stack = await emptyStack(t, options);
    const { bucket } = await stack.api.post(ALL, await minio.connection({ prefix: 'a/b' }));
    await choose(stack, 'main', cache_mib);
    return Object.assign(stack, { bucket });
  }

  it('a test writes, reads and deletes, or says what is wrong', { skip }, async (t) => {
    const { api, server, bucket } = await connectedStack(t);
    const report = await api.post('/v1/x/settings/test', { area: 'storage.artifacts' });
    assert.deepEqual(outcomes(report), [
      'local_artifact_storage ok',
      's3_write ok',
      's3_read ok',
      's3_delete ok',
    ]);
    const cases = [
      [{ endpoint: `http://localhost:${minio.port}/`, path_style: false }, /deleted/],
      [{ bucket: 'absent' }, /404 NoSuchBucket/],
      [{ region: 'eu-west-1' }, /400 AuthorizationHeaderMalformed/],
      [{ access_key_id: 'wrong' }, /403 InvalidAccessKeyId/],
      [{ secret_access_key: 'wrong' }, /403 SignatureDoesNotMatch/],
    ];
    for (const [index, [change, pattern]] of cases.entries()) {
      const { id } = await api.post(ALL, await minio.connection({ name: `c${index}`, ...change }));
      const { ok, checks } = await api.post(`${ALL}/${id}/test`);
      assert.match(checks.at(-1).message, pattern);
      assert.equal(ok, index === 0);
    }
    assert.deepEqual([await minio.keys(bucket), onDisk(server)], [[], []]);
  });

  it('are copied out, dropped, fetched back and deleted', { skip }, async (t) => {
    const stack = await connectedStack(t, 0);
    const { api, server, bucket } = stack;
    const files = [await upload(api, randomBytes(3 * MIB)), await upload(api, Buffer.from('x'))];
    await reaches(api, { blobs: 2, bytes: 3 * MIB + 1, cached_bytes: 0, pending_uploads: 0 });
    assert.deepEqual(onDisk(server), []);
    assert.match((await minio.keys(bucket)).join(), /^a\/b\/blob_\w+,a\/b\/blob_\w+$/);

    const headers = { range: 'bytes=10-19' };
    const [part] = await Promise.all([
      api.raw('GET', contentPath(files[0]), undefined, { headers }),
      ...[...files, ...files].map((file) => assertWhole(api, file)),
    ]);
    assert.equal(part.status, 206);
    assert.equal(part.headers.get('content-type'), files[0].mime_type);
    assert.deepEqual(Buffer.from(await part.arrayBuffer()), files[0].bytes.subarray(10, 20));

    await choose(stack, null);
    await api.refused(409, /still holds/, 'DELETE', MAIN);
    for (const { id } of files) await api.json('DELETE', `/v1/files/${id}`);
    await reaches(api, { blobs: 0, bytes: 0, cached_bytes: 0, pending_deletions: 0 });
    assert.deepEqual([await minio.keys(bucket), onDisk(server)], [[], []]);
    await api.json('DELETE', MAIN);
  });

  it('the cache keeps what was used last', { skip }, async (t) => {
    const stack = await connectedStack(t, 3);
    const { api, server } = stack;
    const files = [];
    for (const size of [1, 2, 3]) files.push(await upload(api, randomBytes(MIB - size)));
    await reaches(api, { blobs: 3 });
    await assertWhole(api, files[0]);
    await choose(stack, 'main', 2);
    await reaches(api, { cached_bytes: 2 * MIB - 4 });
    assert.equal(onDisk(server).length, 2);
  });

  it('reach sandboxes and models after the files directory is lost', { skip }, async (t) => {
    const stack = await connectedStack(t);
    const { api, model, server } = stack;
    const mounted = await upload(api, Buffer.from('mounted text'));
    const attached = await upload(api, Buffer.from('attached text'));
    await reaches(api, { blobs: 2 });
    await server.stop();
    fs.rmSync(filesOf(server), { recursive: true });
    await server.start();

    const session = await api.session(undefined, {
      resources: [{ type: 'file', file_id: mounted.id, mount_path: '/uploads/in.txt' }],
    });
    const [result] = await stack.tools(session, bash('cat /mnt/session/uploads/in.txt'));
    assert.equal(result.text, 'mounted text');
    await session.say([{ type: 'document', source: { type: 'file', file_id: attached.id } }]);
    assert.match(JSON.stringify(model.requests.at(-1).history), /attached text/);
  });

  it('skills and snapshots work from S3 alone', { skip }, async (t) => {
    const stack = await ownStack(t);
    const { api, server } = stack;
    const evicted = () => until(() => !onDisk(server).length);
    await api.post(ALL, await minio.connection());
    await choose(stack, 'main', 0);
    await evicted();
    const zip = await api.raw('GET', '/v1/skills/skill_example-skill/versions/latest/content');
    assert.equal(zip.status, 200);
    assert.match(await zip.text(), /^PK[^]*SKILL\.md/);

    await evicted();
    const skills = [{ type: 'custom', skill_id: 'skill_example-skill' }];
    const session = await api.session({ skills });
    await sh(stack, session, 'cp /mnt/skills/example-skill/SKILL.md copy.md');
    await snapshotsOf(session);
    await evicted();
    assert.match(await contentOf(session, 'latest', 'copy.md'), /example-skill/);
    await evicted();
    assert.match(await sh(stack, await fork(session), 'cat copy.md'), /example-skill/);
  });

  it('bring a lost workspace back, though not during an outage', { skip }, async (t) => {
    const stack = await connectedStack(t, 0);
    const session = await stack.api.session();
    await sh(stack, session, 'echo remote > a; head -c 2000000 /dev/zero > big');
    await snapshotsOf(session);
    await until(() => !onDisk(stack.server).length);
    loseSandbox(stack.server, session);

    await minio.stop();
    const [result] = await stack.tools(session, bash('cat a'));
    await minio.start();
    assert.match(result.text, /workspace could not be restored/);
    assert.doesNotMatch(result.text, /damaged/);
    assert.equal(await contentOf(session, 1, 'a'), 'remote\n');
    assert.match(await sh(stack, session, 'cat a; wc -c < big'), /remote\n2000000\n$/);
  });

  it('each stays with its own connection', { skip }, async (t) => {
    const stack = await connectedStack(t, 0);
    const { api, bucket } = stack;
    const first = await upload(api, randomBytes(100));
    await reaches(api, { blobs: 1 });
    const next = await api.post(ALL, await minio.connection({ name: 'next' }));
    await choose(stack, 'next', 0);
    const second = await upload(api, randomBytes(100));
    await reaches(api, { blobs: 1, cached_bytes: 0 }, `${ALL}/next`);
    await reaches(api, { blobs: 1, cached_bytes: 0 });
    for (const name of [bucket, next.bucket]) assert.equal((await minio.keys(name)).length, 1);
    for (const file of [first, second]) await assertWhole(api, file);
  });

  it('damage is never passed on, in either direction', { skip }, async (t) => {
    const stack = await connectedStack(t, 0);
    const { api, server, bucket } = stack;
    await choose(stack, null);
    await upload(api, Buffer.from('rots here'));
    const rotten = path.join(filesOf(server), onDisk(server)[0]);
    fs.chmodSync(rotten, 0o644);
    fs.writeFileSync(rotten, 'ROTS HERE');
    const file = await upload(api, Buffer.from('rots there'));
    await choose(stack, 'main', 0);
    await reaches(api, { blobs: 1, pending_uploads: 0, cached_bytes: 0, status: 'ok' });
    const keys = await minio.keys(bucket);
    assert.equal(keys.length, 1);

    for (const body of ['ROTS THERE', 'rots there, and grows', undefined]) {
      await minio.request(body ? 'PUT' : 'DELETE', `/${bucket}/${keys[0]}`, body);
      await api.refused(404, body ? /are damaged/ : /has lost/, 'GET', contentPath(file));
    }
    assert.deepEqual(onDisk(server), [path.basename(rotten)]);
    await until(() => /in the bucket are damaged[^]*bucket has lost/.test(server.output));
  });

  it('an outage loses nothing, shows, and heals by itself', { skip }, async (t) => {
    const { api, server, bucket } = await connectedStack(t, 0);
    const [old, doomed] = [await upload(api, randomBytes(9)), await upload(api, randomBytes(9))];
    await reaches(api, { blobs: 2, cached_bytes: 0 });
    await minio.stop();

    const fresh = await upload(api, randomBytes(2 * MIB));
    await api.json('DELETE', `/v1/files/${doomed.id}`);
    await api.refused(502, /cannot be reached/, 'GET', contentPath(old));
    await assertWhole(api, fresh);
    await reaches(api, { status: 'failing', pending_uploads: 1, pending_deletions: 1 });
    const metrics = await (await api.raw('GET', '/v1/x/metrics')).text();
    assert.match(metrics, /_storage_failing_connections 1\n[^]*_storage_pending_uploads 1\n/);
    assert.match((await server.cli(['doctor'])).stdout, /^failed +storage +main is failing/m);
    await until(() => server.output.includes('Cannot copy blobs to S3'));

    await server.stop('SIGKILL');
    await minio.start();
    await server.start();
    await reaches(api, { status: 'ok', blobs: 2, pending_deletions: 0, cached_bytes: 0 });
    assert.equal((await minio.keys(bucket)).length, 2);
    for (const file of [old, fresh]) await assertWhole(api, file);
  });

  it('a failed download alone is healed from, too', { skip }, async (t) => {
    const { api } = await connectedStack(t, 0);
    const file = await upload(api, randomBytes(9));
    await reaches(api, { blobs: 1, cached_bytes: 0 });
    await minio.stop();
    await api.refused(502, /cannot be reached/, 'GET', contentPath(file));
    assert.equal((await api.get(MAIN)).status, 'failing');
    await minio.start();
    await reaches(api, { status: 'ok', failing_since: null });
  });

  it('the command line adds, chooses, tests and rotates', { skip }, async (t) => {
    const { api, server } = await emptyStack(t);
    const { endpoint, bucket } = await minio.connection();
    const run = async (line, code = 0) => {
      const input = `${minio.key.secret_access_key}\r\n`;
      const result = await server.cli(line.split(' '), { input });
      assert.equal(result.code, code, result.stderr);
      return result.stdout;
    };
    const earlier = await upload(api, randomBytes(100));
    await run(
      `storage add main --endpoint ${endpoint} --bucket ${bucket} --access-key-id first-key`,
    );
    await run('settings set-storage main --cache-mib 0');
    await reaches(api, { blobs: 1 });

    await minio.stop();
    minio.key = { access_key_id: 'second-key', secret_access_key: 'second-secret-0123456789' };
    await minio.start();
    const later = await upload(api, randomBytes(100));
    await reaches(api, { status: 'failing' });
    assert.match(await run('storage inspect main'), /Problem: +.*InvalidAccessKeyId/);
    assert.match(await run('storage test main', 1), /s3_write\tfailed/);

    await run('storage set-key main --access-key-id second-key');
    await reaches(api, { status: 'ok', blobs: 2, cached_bytes: 0 });
    for (const file of [earlier, later]) await assertWhole(api, file);
    assert.match(await run('storage list'), /^main\tok\t\w+\t200\t0\t/);
    await run('settings set-storage --local');
    await run('storage remove main', 5);
  });
});
