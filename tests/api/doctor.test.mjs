import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, test } from 'node:test';
import { scratchDirectory } from '../support/paths.mjs';
import { execute, Server } from '../support/server.mjs';
import { isRoot, ownStack } from '../support/stack.mjs';

const needsRoot = { skip: !isRoot && 'needs root' };

/** Resolves with the findings by name, and the exit code. */
async function doctor(server, { args = [], wrapper = [], ...options } = {}) {
  const [file, ...rest] = [...wrapper, server.program, 'doctor', '--json', ...args];
  const { code, stdout, stderr } = await execute(file, [...rest, '--port', server.port], {
    cwd: server.workspace,
    ...options,
  });
  assert.equal(stderr, '');
  return { code, ...Object.fromEntries(JSON.parse(stdout).map((item) => [item.name, item])) };
}

function assertFails(report, name, message, fix) {
  assert.deepEqual([report.code, report[name].status], [1, 'failed'], JSON.stringify(report));
  assert.match(report[name].message, message);
  assert.match(report[name].fix, fix);
}

async function stopped(t, options) {
  const stack = await ownStack(t, options);
  await stack.server.stop();
  return stack;
}

/** A PATH on which `name` is a program that fails. */
function pathWithBroken(name, complaint) {
  // Under root a sandbox starts with another /tmp, so the program has to be elsewhere.
  const visible = scratchDirectory('/var/tmp');
  fs.chmodSync(visible, 0o755);
  fs.writeFileSync(`${visible}/${name}`, `#!/bin/sh\necho '${complaint}' >&2\nexit 1\n`, {
    mode: 0o755,
  });
  return `${visible}:${process.env.PATH}`;
}

describe('doctor, while the server runs,', () => {
  test('finds its workspace, writes nothing and bills nothing unless asked', async (t) => {
    const { model, server } = await ownStack(t);
    const stored = () =>
      ['', '-wal'].map((end) => fs.readFileSync(`${server.state}/data.db${end}`));
    const before = stored();
    const { code, ...findings } = await doctor(server, { cwd: '/' });
    assert.equal(code, 0, JSON.stringify(findings));
    for (const name of ['server', 'nginx', 'isolation', 'database', 'key_ring', 'provider'])
      assert.equal(findings[name].status, 'ok', name);
    assert.ok(findings.config.message.includes(server.workspace));
    assert.deepEqual([stored(), model.requests.length], [before, 0]);

    const args = ['--ask-model'];
    assert.match((await doctor(server, { args })).provider.message, /scripted .* answered/);
    model.intercept = () => ({ status: 401 });
    assertFails(await doctor(server, { args }), 'provider', /401/, /settings set-model/);
  });

  test('tells of a drained runner, a wrong key, and another workspace on the port', async (t) => {
    const { api, server } = await ownStack(t);
    await api.post('/v1/x/runner/drain');
    assert.match((await doctor(server)).server.fix, /runner resume/);
    const elsewhere = await doctor(server, { args: ['--workspace', scratchDirectory()] });
    assertFails(elsewhere, 'server', /another workspace/, /--port/);

    const { secret_key } = await api.post('/v1/api-keys', { name: 'one' });
    const wrong = await doctor(server, { args: ['--api-key', 'wrong'] });
    assertFails(wrong, 'api_key', /not valid/, /MANAGED_AGENTS_API_KEY/);
    assert.equal(wrong.database.status, 'ok');
    assert.equal((await doctor(server, { args: ['--api-key', secret_key] })).code, 0);
  });

  test('says so if it was given the port of no server', async (t) => {
    const [{ server }, gone] = [await ownStack(t), await stopped(t)];
    const report = await doctor({ ...server, port: gone.server.port });
    assertFails(report, 'server', new RegExp(`Process ${server.process.pid} `), /--port/);
  });

  test('does not wait long for one that hangs', async (t) => {
    const { server } = await ownStack(t);
    const silent = net.createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    t.after(() => silent.close());
    const report = await doctor({ ...server, port: silent.address().port });
    assertFails(report, 'server', /sent nothing for 10 seconds/, /restart/);
    assert.equal(report.database.status, 'ok');
  });

  test('reports a sandbox that fails in the server alone', async (t) => {
    const env = { PATH: pathWithBroken('bwrap', 'bwrap: no luck') };
    const { server } = await ownStack(t, { env });
    assertFails(await doctor(server), 'isolation', /In the server: .*no luck/, /restart/);
  });

  test("asks the server, if the workspace is another user's", needsRoot, async (t) => {
    const { api, server } = await ownStack(t);
    const { secret_key } = await api.post('/v1/api-keys', { name: 'one' });
    const guest = new Server({ uid: 4242 });
    await guest.initialised;
    guest.port = server.port;
    const report = await doctor(guest, { args: ['--api-key', secret_key], uid: 4242, gid: 4242 });
    assert.deepEqual(
      ['nginx', 'key_ring', 'isolation', 'database'].map((name) => report[name].status),
      ['skipped', 'skipped', 'ok', 'ok'],
    );
  });
});

describe('doctor, while no server runs,', () => {
  test('passes a sound workspace, also before its first start', async (t) => {
    const { server } = await stopped(t);
    const { code, stdout } = await server.cli(['doctor', '--workspace', server.workspace]);
    assert.equal(code, 0, stdout);
    assert.match(
      stdout,
      /^warning server +No server is running.\n +Fix: Run `managed-agents start`/,
    );
    assert.match(stdout, /^ok +provider +scripted of openai_compatible is set up/m);

    for (const end of ['', '-wal', '-shm']) fs.rmSync(`${server.state}/data.db${end}`);
    const fresh = await doctor(server);
    assert.deepEqual([fresh.code, fresh.provider.status], [0, 'ok']);
    assert.equal(fs.existsSync(`${server.state}/data.db`), false);
  });

  test('finds an nginx or a bubblewrap that does not work', async (t) => {
    const { server } = await stopped(t);
    const nginx = { PATH: pathWithBroken('nginx', 'nginx: invalid option: "e"') };
    assertFails(await doctor(server, { env: nginx }), 'nginx', /invalid option/, /Install nginx/);
    assertFails(
      await doctor(server, { env: { PATH: '/nowhere' } }),
      'isolation',
      /bwrap is not installed/,
      /Install bubblewrap/,
    );
    const bwrap = { PATH: pathWithBroken('bwrap', 'bwrap: Creating new namespace failed') };
    assertFails(await doctor(server, { env: bwrap }), 'isolation', /sysctl/, /user namespaces/);
  });

  test('finds limits that are too low', async (t) => {
    const { server } = await stopped(t);
    const under = (limit) => doctor(server, { wrapper: ['prlimit', limit] });
    assertFails(await under('--nofile=256'), 'limits', /256 files/, /ulimit -Hn/);
    assert.equal((await under('--nofile=4096')).limits.status, 'warning');
    assertFails(await under('--nproc=200'), 'limits', /200 processes/, /ulimit -u/);
  });

  test('finds a disk that is missing', async (t) => {
    const { server } = await stopped(t);
    const report = await doctor(server, { args: ['--workspace', `${server.workspace}/none`] });
    assertFails(report, 'disk', /No such file/, /owner/);
  });

  test('finds a disk that is nearly full', needsRoot, async (t) => {
    const { server } = await stopped(t);
    const small = scratchDirectory();
    await execute('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'small', small]);
    t.after(() => execute('umount', ['--lazy', small]));
    const report = await doctor(server, { args: ['--data-dir', small] });
    assertFails(report, 'disk', /Only 8.4\sMB/, /Free some space/);
  });

  test('finds a database that is damaged or from a later release', async (t) => {
    const { server } = await stopped(t);
    const path = `${server.state}/data.db`;
    const sound = fs.readFileSync(path);
    fs.writeFileSync(path, Buffer.from(sound).fill(0xff, 4096, 8192));
    assertFails(await doctor(server), 'database', /damaged|malformed/, /backup/);
    fs.writeFileSync(path, sound);
    await execute('sqlite3', [path, 'PRAGMA user_version = 999']);
    assertFails(await doctor(server), 'database', /Upgrade/, /./);
  });

  test('finds a key file that is open to others, or lost', async (t) => {
    const { server } = await stopped(t);
    fs.chmodSync(`${server.state}/secrets.key`, 0o644);
    assert.match((await doctor(server)).key_ring.fix, /chmod 600/);
    const key = fs.readFileSync(`${server.state}/secrets.key`, 'utf8').trim();
    fs.rmSync(`${server.state}/secrets.key`);
    assertFails(await doctor(server), 'key_ring', /put back .*secrets.key/, /next start/);
    assert.equal((await doctor(server, { env: { MANAGED_AGENTS_SECRET_KEY: key } })).code, 0);
  });

  test('finds a wrong config.yaml, and a provider whose key is not set', async (t) => {
    const { model, server } = await stopped(t);
    server.write('.managed-agents/config.yaml', 'modle: {}\n');
    assertFails(await doctor(server), 'config', /modle/, /Correct the file/);

    const settings = { provider: 'openai', base_url: model.url, api_key: '${MY_KEY}' };
    server.write('.managed-agents/config.yaml', JSON.stringify({ model: settings }));
    assertFails(await doctor(server), 'provider', /MY_KEY/, /environment/);
    assert.equal((await doctor(server, { env: { MY_KEY: 'set' } })).code, 0);
  });

  test('takes the settings that were saved, over those in the file', async (t) => {
    const { server } = await ownStack(t);
    await server.cli(['settings', 'set-model', '--model', 'chosen-later']);
    await server.stop();
    assert.match((await doctor(server)).provider.message, /^chosen-later /);
  });
});
