// Memory stores through the API. What sessions do with them is in memory-sessions.test.mjs.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { fill, newStore } from '../support/memory.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const precondition = (text) => ({ type: 'content_sha256', content_sha256: sha256(text) });
const errorOf = (promise) =>
  promise.then(assert.fail, ({ status, error, headers }) => ({
    status,
    retry: headers.get('x-should-retry'),
    ...error.error,
  }));

describe('memory stores', () => {
  const stack = sharedStack();

  test('an update keeps what it leaves out, and one that changes nothing leaves no mark', async () => {
    const { memoryStores } = stack.api.sdk.beta;
    const store = await memoryStores.create({ name: 'a', description: 'D', metadata: { k: '1' } });
    assert.deepEqual(await memoryStores.update(store.id, { name: 'a' }), store);
    const renamed = await memoryStores.update(store.id, { name: 'b', metadata: { l: '2' } });
    assert.deepEqual([renamed.description, renamed.metadata], ['D', { k: '1', l: '2' }]);
    await memoryStores.update(store.id, { description: null, metadata: { k: null } });
    const { name, description, metadata } = await memoryStores.retrieve(store.id);
    assert.deepEqual([name, description, metadata], ['b', '', { l: '2' }]);
    await assert.rejects(memoryStores.create({ name: 'a\nb' }), /control character/);
    const later = new Date(Date.parse(store.created_at) + 3600e3).toISOString();
    assert.deepEqual((await memoryStores.list({ 'created_at[gte]': later })).data, []);
  });

  test('content is kept byte for byte, and shown only in the full view', async () => {
    const store = await newStore(stack.api);
    for (const [index, content] of ['', '\ufeffa\r\n\0b😀', 'é'.repeat(51200)].entries()) {
      const created = await store.create(`/${index}`, content);
      assert.deepEqual(
        [created.content, created.content_sha256, created.content_size_bytes],
        [null, sha256(content), Buffer.byteLength(content)],
      );
      assert.deepEqual(await store.retrieve(created.id), { ...created, content });
      assert.deepEqual(await store.retrieve(created.id, { view: 'basic' }), created);
      const moved = await store.update(created.id, { path: `/moved/${index}`, view: 'full' });
      assert.deepEqual([moved.id, moved.content], [created.id, content]);
      assert.equal(moved.content_size_bytes, created.content_size_bytes);
    }
    await assert.rejects(store.create('/big', `${'é'.repeat(51200)}!`), /at most 102400 bytes/);
    await assert.rejects(store.create('/none', null), /content is required/);
    for (const path of ['a', '/', '/a/', '/a//b', '/a/../b', '/a\u200b', '/e\u0301', '/a\0'])
      await assert.rejects(store.create(path, ''), { status: 400, message: /path / }, path);
  });

  test('a path that is taken, or above or below one, is a conflict that names the memory', async () => {
    const store = await newStore(stack.api);
    const [taken, other] = [await store.create('/a/b', '1'), await store.create('/a/b.md', '2')];
    for (const path of ['/a/b', '/a', '/a/b/c/d']) {
      for (const write of [() => store.create(path, ''), () => store.update(other.id, { path })]) {
        const { status, retry, type, ...error } = await errorOf(write());
        assert.deepEqual([status, retry, type], [409, 'false', 'memory_path_conflict_error']);
        assert.deepEqual([error.conflicting_memory_id, error.conflicting_path], [taken.id, '/a/b']);
      }
    }
    await store.create('/A', 'Letter case counts.');
    assert.equal((await store.update(taken.id, { path: '/a/b/own' })).path, '/a/b/own');
  });

  test('a stale hash stops a change, unless that change has already been made', async () => {
    const store = await newStore(stack.api);
    const { id } = await store.create('/a', 'one');
    const change = (content) => store.update(id, { content, precondition: precondition('one') });
    const racers = await Promise.allSettled(['two', 'three', 'four'].map(change));
    assert.equal(racers.filter(({ status }) => status === 'fulfilled').length, 1);

    const current = await store.retrieve(id);
    assert.equal((await change(current.content)).memory_version_id, current.memory_version_id);
    for (const write of [() => change('five'), () => store.delete(id, sha256('one'))]) {
      const { status, retry, type } = await errorOf(write());
      assert.deepEqual([status, retry, type], [409, 'false', 'memory_precondition_failed_error']);
    }
    assert.equal((await store.delete(id, current.content_sha256)).id, id);
    await assert.rejects(store.retrieve(id), { status: 404 });
  });

  test('a list is in the order of paths, within its prefix, and can fold directories', async () => {
    const paths = ['/a.md', '/a/1', '/a/2/x', '/a/2/y', '/a0', '/b/?>>~', '/é/z'];
    const store = await newStore(stack.api, Object.fromEntries(paths.map((one) => [one, one])));
    const listed = async (query) => (await store.list(query)).map(({ path }) => path);
    for (const limit of [1, 2, 100]) {
      assert.deepEqual(await listed({ limit }), paths);
      assert.deepEqual(await listed({ limit, depth: 1 }), ['/a.md', '/a/', '/a0', '/b/', '/é/']);
      assert.deepEqual(await listed({ limit, path_prefix: '/a/' }), paths.slice(1, 4));
      assert.deepEqual(await listed({ limit, path_prefix: '/a/', depth: 1 }), ['/a/1', '/a/2/']);
    }
    for (const query of [{ depth: 2 }, { path_prefix: '/a' }, { page: 'x' }, { view: 'all' }])
      await assert.rejects(store.list(query), { status: 400 });
  });

  test('a store holds 2,000 memories, and a full view 20 of them', async () => {
    const store = await newStore(stack.api);
    await fill(stack.server.url, store.id, 2000);
    assert.equal((await errorOf(store.create('/more', ''))).code, 'memory_store_full');
    assert.equal((await stack.api.get(store.path)).memory_count, 2000);
    for (const list of ['memories', 'memory_versions']) {
      const { data } = await stack.api.get(`${store.path}/${list}?view=full&limit=100`);
      assert.equal(data.filter(({ content }) => content).length, 20);
    }
    await store.delete((await stack.api.get(`${store.path}/memories`)).data[0].id);
    await store.create('/more', '');
  });

  test('each real change is one version, and they outlive the memory', async () => {
    const store = await newStore(stack.api, { '/other': '' });
    const { id } = await store.create('/a', 'one');
    for (const change of [{ content: 'one' }, { content: 'two' }, {}, { path: '/b' }])
      await store.update(id, change);
    await store.delete(id);
    const versions = await store.versions({ memory_id: id, view: 'full', limit: 3 });
    assert.deepEqual(
      versions.map(({ operation, path, content }) => [operation, path, content]),
      [
        ['deleted', '/b', null],
        ['modified', '/b', 'two'],
        ['modified', '/a', 'two'],
        ['created', '/a', 'one'],
      ],
    );
    assert.deepEqual(await store.version(versions[3].id), versions[3]);
    assert.equal((await store.versions({ operation: 'created' })).length, 2);
    assert.deepEqual(await store.versions({ service_account_id: 'svac_1' }), []);

    const elsewhere = await newStore(stack.api);
    await assert.rejects(elsewhere.version(versions[3].id), { status: 404 });
    await assert.rejects(elsewhere.retrieve((await store.list())[0].id), { status: 404 });
  });

  test('an archived store can be read, emptied and redacted, and nothing else', async () => {
    const { memoryStores } = stack.api.sdk.beta;
    const store = await newStore(stack.api);
    const memory = await store.create('/a', 'one');
    const archived = await memoryStores.archive(store.id);
    assert.deepEqual(await memoryStores.archive(store.id), archived);
    assert.notEqual((await memoryStores.list()).data[0].id, store.id);
    assert.deepEqual((await memoryStores.list({ include_archived: true })).data[0], archived);
    for (const write of [
      () => store.create('/b', ''),
      () => store.update(memory.id, { content: 'two' }),
      () => memoryStores.update(store.id, { name: 'b' }),
    ])
      assert.equal((await errorOf(write())).code, 'memory_store_archived');

    await assert.rejects(store.redact(memory.memory_version_id), /current version/);
    await store.delete(memory.id);
    assert.ok((await store.redact(memory.memory_version_id)).redacted_at);
    assert.equal((await memoryStores.delete(store.id)).type, 'memory_store_deleted');
    for (const read of [() => memoryStores.retrieve(store.id), () => store.versions()])
      await assert.rejects(read(), { status: 404 });
  });
});

test('a version names the key that wrote it and the one that redacted it', async (t) => {
  const { api } = await ownStack(t);
  const writer = await api.post('/v1/api-keys', { name: 'writer' });
  api.key = writer.secret_key;
  const redactor = await api.post('/v1/api-keys', { name: 'redactor' });
  const store = await newStore(api);
  const memory = await store.create('/a', 'one');

  api.key = redactor.secret_key;
  await store.delete(memory.id);
  const redacted = await store.redact(memory.memory_version_id);
  assert.deepEqual(redacted.created_by, { type: 'api_actor', api_key_id: writer.id });
  assert.deepEqual(redacted.redacted_by, { type: 'api_actor', api_key_id: redactor.id });
  for (const member of ['path', 'content', 'content_sha256', 'content_size_bytes'])
    assert.equal(redacted[member], null);
  assert.deepEqual(await store.redact(redacted.id), redacted);
  assert.deepEqual(await store.versions({ api_key_id: writer.id }), [redacted]);
});

test('what is redacted, or was in a deleted store, leaves the disk', async (t) => {
  const { api, server } = await ownStack(t);
  const isOnDisk = (text) =>
    fs
      .readdirSync(server.state, { recursive: true, withFileTypes: true })
      .some(
        (file) =>
          file.isFile() && fs.readFileSync(`${file.parentPath}/${file.name}`).includes(text),
      );
  const [kept, doomed] = [await newStore(api), await newStore(api)];
  const write = (store, word) =>
    api.post(
      `${store.path}/memories?view=full`,
      { path: `/${word}-path`, content: `${word}-content `.repeat(2000) },
      { headers: { 'idempotency-key': store.id } },
    );
  const memory = await write(kept, 'redacted');
  await write(doomed, 'deleted');
  await fill(server.url, doomed.id, 120, 'deleted-content');
  await server.restart(); // which moves it all into the main file
  assert.ok(isOnDisk('redacted-content') && isOnDisk('redacted-path'));

  await kept.update(memory.id, { path: '/clean', content: 'Clean.' });
  await kept.redact(memory.memory_version_id);
  await until(() => !isOnDisk('redacted-content') && !isOnDisk('redacted-path'));
  assert.ok(isOnDisk('deleted-content'));
  await api.sdk.beta.memoryStores.delete(doomed.id);
  await until(() => !isOnDisk('deleted-content') && !isOnDisk('deleted-path'));
  assert.deepEqual(await kept.contents(), { '/clean': 'Clean.' });
});
