// Files through the TypeScript SDK.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { describe, it } from 'node:test';
import { bash } from '../support/model.mjs';
import { clientOf, collect, sdk } from '../support/sdk.mjs';
import { sharedStack } from '../support/stack.mjs';

describe("the TypeScript SDK's files", () => {
  const stack = sharedStack();

  it('go up and come back, whole or by range, with progress', async () => {
    const { files } = clientOf(stack);
    const bytes = randomBytes(1_000_000);
    const seen = [];
    const onProgress = (...progress) => seen.push(progress);
    const file = await files.upload({ file: new Blob([bytes]), name: 'ü "a".bin' }, { onProgress });
    assert.deepEqual([file.filename, seen.splice(0).at(-1)], ['ü "a".bin', [1e6, 1e6]]);
    assert.deepEqual(await files.get(file.id), file);

    const { body } = await files.download(file.id, { onProgress });
    assert.ok(bytes.equals(Buffer.concat(await collect(body))));
    assert.deepEqual(seen.at(-1), [1e6, 1e6]);
    for (const range of [{ end: 3 }, { start: 5, end: 6 }, { start: 999_990 }]) {
      const part = await (await files.download(file.id, { range })).arrayBuffer();
      assert.deepEqual(Buffer.from(part), bytes.subarray(range.start, range.end));
    }
    await assert.rejects(files.download(file.id, { range: { start: 1e6 } }), { status: 416 });
    await assert.rejects(files.download(file.id, { range: { end: 0 } }), RangeError);
    await files.delete(file.id);
    await assert.rejects(files.text(file.id), { status: 404, type: 'not_found' });
  });

  it('are made from text or base64, and once however often that is tried', async () => {
    let losses = 1;
    async function fetch(url, init) {
      const response = await stack.api.fetch(url, init);
      if (losses-- > 0) throw new TypeError('The answer was lost.');
      return response;
    }
    const { files } = clientOf(stack, { fetch });
    const text = await files.create({ name: 'a.md', content: 'é\n' });
    const coded = await files.create({
      name: 'b',
      content: 'w6kK',
      encoding: 'base64',
      media_type: 'text/x-b',
    });
    assert.deepEqual([text.mime_type, coded.mime_type], ['text/markdown', 'text/x-b']);
    assert.deepEqual([await files.text(text.id), coded.sha256], ['é\n', text.sha256]);
    assert.deepEqual(await files.list().all(), [coded, text]);
    await assert.rejects(files.upload({ file: new Blob([]) }), /needs a name/);
  });

  it('are mounted in a session, whose outputs are its artifacts', async () => {
    const { files, sessions } = clientOf(stack);
    const { id } = await stack.api.session({});
    const file = await files.upload({ file: new File(['in'], 'a'), expires_in_seconds: 3600 });
    assert.ok(file.expires_at);
    const added = await sessions.resources.add(id, { type: 'file', file_id: file.id });
    assert.deepEqual(await sessions.resources.list(id).all(), [added]);
    assert.deepEqual(await sessions.resources.get(id, added.id), added);

    const script = stack.model.script(bash(`cp ${added.mount_path} /mnt/session/outputs/b`));
    await collect(sessions.chat(id, script));
    const [output] = await sessions.artifacts(id).all();
    assert.equal(await sessions.artifactText(id, output.id), 'in');
    await assert.rejects(sessions.artifactText(id, file.id), { status: 404, type: 'not_found' });
    await sessions.resources.delete(id, added.id);
    assert.deepEqual((await sessions.get(id)).resources, []);
  });

  it('fail when their bytes stop coming, or the caller aborts', async (t) => {
    const server = http.createServer((_, response) => response.write('half'));
    t.after(() => server.close().closeAllConnections());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const baseUrl = `http://127.0.0.1:${server.address().port}`;
    const { files } = new sdk.ManagedAgentsClient({ baseUrl });
    await assert.rejects(files.text('file_a', { timeoutMs: 300 }), { timedOut: true });

    const stop = new AbortController();
    const options = { signal: stop.signal, onProgress: () => stop.abort(new Error('Enough.')) };
    await assert.rejects(files.text('file_a', options), /Enough/);
  });
});
