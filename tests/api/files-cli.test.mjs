// Files at the command line.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { describe, it } from 'node:test';
import { bash } from '../support/model.mjs';
import { scratchDirectory } from '../support/paths.mjs';
import { cli } from '../support/server.mjs';
import { sharedStack } from '../support/stack.mjs';
import { runOnTerminal, runPiped } from '../support/terminal.mjs';
import { until } from '../support/wait.mjs';

/** A folder that holds `files`, and the command line as it runs there. */
function desk({ server }, files = {}) {
  const cwd = scratchDirectory();
  const at = (name) => path.join(cwd, name);
  for (const [name, bytes] of Object.entries(files)) fs.writeFileSync(at(name), bytes);
  const run = (args, input) => server.cli(args, { cwd, input });
  return {
    at,
    read: (name) => fs.readFileSync(at(name), 'utf8'),
    async output(args, input) {
      const { code, stdout, stderr } = await run(args, input);
      assert.equal(code, 0, stderr);
      return stdout.trimEnd();
    },
    async fails(status, pattern, args) {
      const { code, stderr } = await run(args);
      assert.match(stderr, pattern);
      assert.equal(code, status);
    },
  };
}

describe('files at the command line', () => {
  const stack = sharedStack();
  const uploads = async () => (await stack.api.get('/v1/files?limit=1000')).data;

  it('go up, are listed, come back byte for byte and are deleted', async () => {
    const bytes = randomBytes(3_000_000);
    const name = 'ü "q";.bin';
    const { at, output, fails } = desk(stack, { [name]: bytes, 'a.csv': '' });
    const [id, empty] = (await output(['files', 'upload', name, 'a.csv'])).split('\n');
    assert.match(await output(['files', 'list']), new RegExp(`^${empty}\ta.csv\t0\ttext/csv\t`));
    assert.match(await output(['files', 'inspect', id]), /^Name: +ü "q";.bin$/m);

    await output(['files', 'download', id, '-o', 'new/']);
    await output(['files', 'download', empty, '-o', 'new']);
    await output(['files', 'download', id, '-o', 'copy']);
    assert.deepEqual(fs.readdirSync(at('new')).sort(), ['a.csv', name]);
    for (const copy of [`new/${name}`, 'copy']) assert.ok(bytes.equals(fs.readFileSync(at(copy))));
    await output(['files', 'delete', id]);
    await fails(3, /No file/, ['files', 'download', id]);
  });

  it('pass through pipes, but never reach a terminal', async (t) => {
    const { output } = desk(stack);
    const upload = ['files', 'upload', '-', '--name', 'in.txt', '--expires-in', '3600', '--json'];
    const file = JSON.parse(await output(upload, 'a\r\n\x1b[2Jb'));
    assert.ok(file.expires_at);
    const download = ['files', 'download', file.id, '-o', '-'];
    assert.equal(await output(download), 'a\r\n\x1b[2Jb');
    const shown = runOnTerminal(t, stack.server, download);
    assert.equal(await shown.ended, 2);
    assert.ok(!shown.output.includes('[2J'));
  });

  it('replace nothing without --force', async () => {
    const { id } = await stack.api.upload('a.txt', 'theirs');
    const { read, output, fails } = desk(stack, { 'a.txt': 'mine' });
    await fails(5, /a.txt exists.*--force/, ['files', 'download', id]);
    assert.equal(read('a.txt'), 'mine');
    await output(['files', 'download', id, '--force']);
    assert.equal(read('a.txt'), 'theirs');
  });

  it('are not sent unless all can be', async () => {
    const { at, fails } = desk(stack, { a: 'a', huge: '' });
    const before = await uploads();
    fs.truncateSync(at('huge'), 600 << 20);
    await fails(1, /none cannot be read: No such file/, ['files', 'upload', 'a', 'none']);
    await fails(1, /is a folder/, ['session', 'create', '--file', 'a', '--file', '.']);
    await fails(1, /mount_path/, ['session', 'create', '--file', 'a:../a']);
    await fails(1, /500 MiB/, ['files', 'upload', 'huge']);
    await fails(2, /needs a --name/, ['files', 'upload', '-']);
    assert.deepEqual(await uploads(), before);
  });

  it('are mounted and attached, leave no upload behind, and return as outputs', async () => {
    const { model } = stack;
    const files = { a: '1', b: '2', 'c:d': '3', e: 'ATTACHED', f: 'FIRST' };
    const { read, output, fails } = desk(stack, files);
    const before = await uploads();
    const mounts = ['a', 'b:/uploads/in/two', 'c:d', 'a:in/'].flatMap((one) => ['--file', one]);
    const id = await output(['session', 'create', ...mounts]);
    const script = model.script(
      bash(`cd /uploads; mkdir /mnt/session/outputs/sub
            cat a in/two c:d in/a attachments/*/e | tee /mnt/session/outputs/{sub/,}all`),
    );
    await output(['session', 'message', id, '--attach', 'e', '-m', script]);
    await output(['chat', '--session', id, '--attach', 'f'], 'One.\nTwo.\n');
    assert.equal(JSON.stringify(model.requests.at(-1).body).match(/FIRST/g).length, 1);
    assert.deepEqual(await uploads(), before);

    assert.match(await output(['session', 'outputs', id, '--download', 'out']), /\tsub\/all\t12\t/);
    assert.deepEqual([read('out/all'), read('out/sub/all')], ['1231ATTACHED', '1231ATTACHED']);
    await fails(5, /2 of 2 outputs were not/, ['session', 'outputs', id, '--download', 'out']);
    await fails(3, /No session/, ['session', 'outputs', 'sesn_none']);
  });
});

describe('a download from a server that misbehaves', () => {
  /** Lists these outputs, and has `send` answer for their bytes. */
  async function serve(t, paths, send = (response) => response.end('bytes')) {
    const data = paths.map((output_path) => ({ id: 'file_a', output_path }));
    const server = http.createServer((request, response) =>
      request.url.endsWith('/content') ? send(response) : response.end(JSON.stringify({ data })),
    );
    t.after(() => server.close().closeAllConnections());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address();
    const home = scratchDirectory();
    const folder = path.join(home, 'out');
    const args = ['session', 'outputs', 'sesn_a', '--download', folder];
    fs.mkdirSync(folder);
    return { home, folder, port, args, run: (...more) => cli([...args, '-p', port, ...more]) };
  }

  it('stays inside its folder, whatever the names and the links in it', async (t) => {
    const outside = scratchDirectory();
    const names = ['../up', 'a/../../up', `${outside}/absolute`, 'link/in', '..', 'leaf', 'fine'];
    const { home, folder, run } = await serve(t, names);
    fs.symlinkSync(outside, `${folder}/link`);
    fs.symlinkSync(`${outside}/leaf`, `${folder}/leaf`);
    assert.match((await run('--force')).stderr, /5 of 7 outputs were not saved/);
    assert.deepEqual([fs.readdirSync(outside), fs.readdirSync(home)], [[], ['out']]);
    assert.equal(fs.readFileSync(`${folder}/fine`, 'utf8'), 'bytes');
  });

  it('that is cut short leaves the old file, and no other', async (t) => {
    const { folder, run } = await serve(t, ['a'], (response) =>
      response.writeHead(200, { 'content-length': 100 }).write('half', () => response.destroy()),
    );
    fs.writeFileSync(`${folder}/a`, 'old');
    assert.equal((await run('--force')).code, 6);
    assert.deepEqual(fs.readdirSync(folder), ['a']);
    assert.equal(fs.readFileSync(`${folder}/a`, 'utf8'), 'old');
  });

  it('shows its progress, and leaves nothing after Ctrl-C', async (t) => {
    const { folder, port, args } = await serve(t, ['a'], (response) =>
      response.writeHead(200, { 'content-length': 8 }).write('half'),
    );
    const shown = runOnTerminal(t, { port }, args);
    await shown.shows(/Transferred 4 bytes.*\(50%\)/);
    shown.type('\x03');
    assert.equal(await shown.ended, 130);
    assert.deepEqual(fs.readdirSync(folder), []);
  });

  it('does not replace a file that appears meanwhile', async (t) => {
    let held;
    const { folder, port, args } = await serve(t, ['a'], (response) => (held = response));
    const running = runPiped(t, { port }, args);
    await until(() => held);
    fs.writeFileSync(`${folder}/a`, 'mine');
    held.end('theirs');
    assert.equal(await running.ended, 5);
    assert.equal(fs.readFileSync(`${folder}/a`, 'utf8'), 'mine');
  });
});
