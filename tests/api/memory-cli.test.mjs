import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ownStack } from '../support/stack.mjs';

test('the memory command keeps a store, its memories and their history', async (t) => {
  const { server } = await ownStack(t);
  const run = (args, input) => server.cli(['memory', ...args], { input });
  async function output(args, input) {
    const { code, stdout, stderr } = await run(args, input);
    assert.equal(code, 0, stderr);
    return stdout;
  }

  const id = (await output(['create', '--name', 'Notes'])).trim();
  await output(['update', id, '--description', 'Kept.']);
  await output(['write', id, '/a/b.md'], 'one\r\n');
  const first = JSON.parse(await output(['read', id, '/a/b.md', '--json']));
  await output(['write', id, '/a/b.md', '--if-sha256', first.content_sha256], 'two');
  assert.equal(
    (await run(['write', id, '/a/b.md', '--if-sha256', first.content_sha256], '3')).code,
    5,
  );
  await output(['move', id, '/a/b.md', '/c.md']);
  assert.equal((await run(['read', id, '/a/b.md'])).code, 3);
  assert.match(await output(['ls', id]), /^\/c.md\t3\t/);
  assert.equal(await output(['list']), `${id}\tNotes\t1\tKept.\n`);
  assert.match(await output(['history', id, '/c.md']), /modified.*\n.*modified.*\n.*created.*\n$/);

  await output(['restore', id, first.memory_version_id]);
  assert.equal(await output(['read', id, '/c.md']), 'one\r\n');
  await output(['remove', id, '/c.md']);
  await output(['restore', id, first.memory_version_id]);
  assert.equal(await output(['read', id, '/a/b.md']), 'one\r\n');
  await output(['redact', id, first.memory_version_id]);
  assert.match((await run(['read', id, first.memory_version_id])).stderr, /was redacted/);

  const created = await server.cli(['session', 'create', '--memory', `${id}:ro`, '--json']);
  const [{ memory_store_id, access }] = JSON.parse(created.stdout).resources;
  assert.deepEqual([memory_store_id, access], [id, 'read_only']);

  await output(['archive', id]);
  assert.match(await output(['inspect', id]), /^Archived:/m);
  await output(['delete', id]);
  assert.equal((await run(['inspect', id])).code, 3);
});
