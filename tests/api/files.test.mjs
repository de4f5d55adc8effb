import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, it } from 'node:test';
import { toFile } from '@anthropic-ai/sdk';
import { execute } from '../support/server.mjs';
import { isRoot, ownStack, sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

const MIB = 1 << 20;
const blobsOf = (server) => fs.readdirSync(path.join(server.state, 'files'));

function form(...entries) {
  const data = new FormData();
  for (const entry of entries) data.append(...entry);
  return data;
}

/** Announces an upload of that size, and resolves with the answer that comes before any of it. */
async function announce(server, size, headers) {
  const request = http.request(`${server.url}/v1/files`, {
    method: 'POST',
    headers: { 'content-length': size, expect: '100-continue', ...headers },
  });
  request.on('error', () => {}).on('continue', () => request.emit('response', null));
  const [response] = await once(request, 'response');
  const answer = response && [
    response.statusCode,
    JSON.parse(Buffer.concat(await response.toArray())).error.message,
  ];
  request.destroy();
  return answer;
}

describe('files', () => {
  const stack = sharedStack();

  it('go in and out through the official SDK', async () => {
    const { files } = stack.api.sdk.beta;
    const bytes = randomBytes(3 * MIB);
    const file = await files.upload({
      file: await toFile(bytes, 'résumé "v2".pdf'),
      expires_in_seconds: 3600,
    });
    assert.deepEqual(
      [file.filename, file.mime_type, file.size_bytes, file.sha256],
      [
        'résumé "v2".pdf',
        'application/pdf',
        bytes.length,
        createHash('sha256').update(bytes).digest('hex'),
      ],
    );
    assert.ok(Date.parse(file.expires_at) > Date.now());
    assert.deepEqual(await files.retrieveMetadata(file.id), file);
    assert.ok(bytes.equals(Buffer.from(await (await files.download(file.id)).arrayBuffer())));

    const other = await stack.api.upload('other.txt', 'x');
    const ids = async (query) => (await files.list(query)).data.map(({ id }) => id);
    assert.deepEqual(await ids({ limit: 2 }), [other.id, file.id]);
    assert.deepEqual(await ids({ ids: [file.id, 'file_none'] }), [file.id]);
    assert.deepEqual(await ids({ scope_id: 'sesn_none' }), []);
    await assert.rejects(ids({ ids: [file.id], limit: 1 }), /cannot go with/);
    await files.delete(file.id);
    await assert.rejects(files.download(file.id), { status: 404 });
  });

  it("are uploaded by the guide's curl command", async () => {
    fs.writeFileSync(path.join(stack.server.workspace, 'notes.txt'), 'Notes.\r\n');
    const { stdout } = await execute(
      'sh',
      ['-c', `curl -X POST ${stack.server.url}/v1/files -F "file=@notes.txt"`],
      { cwd: stack.server.workspace },
    );
    assert.equal(String(await stack.api.download(JSON.parse(stdout).id)), 'Notes.\r\n');
  });

  it('keep every byte, whatever they look like', async () => {
    const mail = 'Content-Type: multipart/mixed; boundary=a\r\n\r\n--a\r\n\r\nHi\r\n--a--\r\n';
    for (const [bytes, type] of [[''], ['\r'], ['\r\n--'], ['\0\n'], [mail, 'message/rfc822']]) {
      const { id } = await stack.api.upload('a', bytes, { type });
      assert.equal(String(await stack.api.download(id)), bytes);
    }
  });

  it('get a name that is fit for a path', async () => {
    for (const [given, kept] of [
      ['../../etc/passwd', 'passwd'],
      ['C:\\Users\\me\\a.txt', 'a.txt'],
      ['..', 'unnamed'],
      ['a\tb', 'a_b'],
      ['é'.repeat(200), 'é'.repeat(127)],
    ]) {
      const file = await stack.api.upload(given, 'x');
      assert.equal(file.filename, kept);
      await stack.api.download(file.id);
    }
  });

  it('are served by Range, and never as a page', async () => {
    const { id, sha256 } = await stack.api.upload('ü.html', '0123456789', { type: 'text/html' });
    const get = (headers) =>
      stack.api.raw('GET', `/v1/files/${id}/content`, undefined, { headers });
    const part = await get({ range: 'bytes=2-4' });
    assert.deepEqual([part.status, await part.text()], [206, '234']);
    assert.deepEqual(
      ['content-disposition', 'content-security-policy', 'content-type', 'etag'].map((name) =>
        part.headers.get(name),
      ),
      [
        `attachment; filename="__.html"; filename*=UTF-8''%C3%BC.html`,
        'sandbox',
        'text/html',
        `"${sha256}"`,
      ],
    );
    assert.equal(await (await get({ range: 'bytes=-2', 'if-range': `"${sha256}"` })).text(), '89');
    assert.equal(
      await (await get({ range: 'bytes=-2', 'if-range': '"older"' })).text(),
      '0123456789',
    );
    assert.equal((await get({ range: 'bytes=20-' })).status, 416);
    const direct = await fetch(`${stack.server.url}/.blob/${blobsOf(stack.server)[0]}`);
    assert.equal(direct.status, 404);
  });

  it('are refused with the cause when the form is wrong', async () => {
    const file = ['file', new Blob(['x']), 'a'];
    const refused = (pattern, body, options) =>
      stack.api.refused(400, pattern, 'POST', '/v1/files', body, options);
    const before = blobsOf(stack.server).length;
    await refused(/must be multipart\/form-data/, { name: 'a' });
    await refused(/file is required/, form(['expires_in_seconds', '3600']));
    await refused(/file must be a file/, form(['file', 'text']));
    await refused(/given twice/, form(file, file));
    await refused(/purpose is not a known field/, form(file, ['purpose', 'x']));
    await refused(
      /expires_in_seconds must be at least 3600/,
      form(file, ['expires_in_seconds', '1']),
    );
    await refused(
      /ends before its last boundary/,
      '--b\r\nContent-Disposition: form-data; name=file\r\n\r\nx',
      {
        headers: { 'content-type': 'multipart/form-data; boundary=b' },
      },
    );
    assert.ok(blobsOf(stack.server).length <= before);
  });

  it('are stored once under an Idempotency-Key, and other bytes are a conflict', async () => {
    const options = { headers: { 'idempotency-key': 'upload' } };
    const first = await stack.api.upload('a', 'one', options);
    assert.deepEqual(await stack.api.upload('a', 'one', options), first);
    await stack.api.refused(
      409,
      /./,
      'POST',
      '/v1/files',
      form(['file', new Blob(['two']), 'a']),
      options,
    );
  });
});

describe('an upload', () => {
  it('is refused before any of it is sent, without a key or beyond 500 MiB', async (t) => {
    const { server } = await ownStack(t, { env: { MANAGED_AGENTS_API_KEY: 'key' } });
    const headers = { 'x-api-key': 'key' };
    assert.match((await announce(server, 400 * MIB)).join(), /^401,Send an API key/);
    assert.match((await announce(server, 502 * MIB, headers)).join(), /^413,.*file 500 MiB/);
    assert.equal(await announce(server, 500 * MIB, headers), null);
  });

  it('can be larger than other bodies, and is taken by a process that is not there at rest', async (t) => {
    const { api, server } = await ownStack(t, { crashes: true, uid: isRoot ? 4242 : undefined });
    assert.deepEqual(server.processes('ma-intake'), []);
    const bytes = randomBytes(40 * MIB);
    const files = await Promise.all([1, 2, 3].map(() => api.upload('big', bytes)));
    assert.ok(bytes.equals(await api.download(files[2].id)));
    await until(() => !fs.readdirSync(path.join(server.state, 'incoming')).length);

    for (const { pid } of server.processes('ma-intake')) process.kill(pid, 'SIGKILL');
    await until(() => !server.processes('ma-intake').length);
    await api.upload('after', 'x');
  });

  it('gives its space back when it is deleted or has expired', async (t) => {
    const { api, server } = await ownStack(t);
    const seeded = blobsOf(server).length;
    const [deleted, expired, kept] = [
      await api.upload('a', 'a'),
      await api.upload('b', 'b'),
      await api.upload('c', 'c'),
    ];
    await api.json('DELETE', `/v1/files/${deleted.id}`);
    await server.stop();
    await execute('sqlite3', [
      path.join(server.state, 'data.db'),
      `UPDATE file SET expires_at = 1 WHERE id = '${expired.id}'`,
    ]);
    await server.start();
    await until(() => blobsOf(server).length === seeded + 1);
    assert.equal(
      (await api.refused(404, /expired/, 'GET', `/v1/files/${expired.id}`)).code,
      'file_expired',
    );
    assert.deepEqual((await api.get('/v1/files')).data, [kept]);
    assert.equal(String(await api.download(kept.id)), 'c');
  });
});
