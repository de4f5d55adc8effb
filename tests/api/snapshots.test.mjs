import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { ofType, userMessage } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import {
  blobsWith,
  contentOf,
  contentPath,
  DESCRIBE,
  fork,
  loseSandbox,
  newestOf,
  restore,
  setSandboxOptions,
  sh,
  snapshotsOf,
} from '../support/snapshots.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const ODD_TREE = String.raw`mkdir -p empty src/deep locked/in; echo one > src/deep/a.txt; : > zero
  echo 'echo hi' > run.sh; chmod 751 run.sh; ln -s src/deep/a.txt link; ln -s /nowhere dangling
  echo latin > $'caf\xe9'; echo slash > 'back\xe9'; echo line > $'new\nline'; ln -s $'\xff' odd
  echo kept > locked/in/file; chmod 500 locked/in locked; touch -d 2001-02-03 run.sh
  head -c 3000000 /dev/urandom > big`;
const manyFiles = (count, label) =>
  `for d in $(seq ${count / 100}); do mkdir -p d$d; for f in $(seq 100); do echo ${label} $d $f > d$d/$f; done; done`;
const summary = (snapshots) => snapshots.map((s) => `${s.generation} ${s.cause} ${s.status}`);

function damage(server, text) {
  const [file] = blobsWith(server, text);
  const bytes = fs.readFileSync(file);
  bytes[bytes.indexOf(text)] ^= 1;
  fs.chmodSync(file, 0o644);
  fs.writeFileSync(file, bytes);
}

describe('snapshots', () => {
  const stack = sharedStack();
  const run = (session, command) => sh(stack, session, command);
  async function sessionWith(...commands) {
    const session = await stack.api.session();
    for (const command of commands) await run(session, command);
    await snapshotsOf(session);
    return session;
  }
  const filesOf = async (session, generation, query = '') =>
    (await stack.api.get(`${session.path}/snapshots/${generation}/files${query}`)).data;

  test('each turn that used the sandbox makes a generation, which stores only what is new', async () => {
    const session = await stack.api.session();
    await session.say('No tools.');
    for (const command of ['true', 'echo 1st > a', 'cat a', 'cp a b; touch a', 'echo 2nd! > a'])
      await run(session, command);
    const snapshots = (await snapshotsOf(session)).reverse();
    assert.deepEqual(
      snapshots.map((s) => [s.generation, s.status, s.entry_count, s.size_bytes, s.new_bytes]),
      [
        [1, 'complete', 0, 0, 0],
        [2, 'complete', 1, 4, 4],
        [3, 'complete', 1, 4, 0],
        [4, 'complete', 2, 8, 0],
        [5, 'complete', 2, 9, 5],
      ],
    );
    assert.equal(await contentOf(session, snapshots[1].id, '/workspace/a'), '1st\n');
    assert.equal(await contentOf(session, 'latest', './a'), '2nd!\n');
    assert.equal((await stack.api.get(`/v1/x/runs/${snapshots[4].run_id}`)).kind, 'turn');
  });

  test('a generation can be browsed, and its files downloaded', async () => {
    const session = await sessionWith(`${ODD_TREE}; mkfifo pipe`, 'rm -r src');
    const entries = Object.fromEntries((await filesOf(session, 1)).map((e) => [e.name, e]));
    assert.deepEqual(
      Object.keys(entries).sort().join(),
      'back\\\\xe9,big,caf\\xe9,dangling,empty,link,locked,new\nline,odd,run.sh,src,zero',
    );
    assert.deepEqual(
      [entries['run.sh'].mode, entries.link.target, entries.empty.type, entries.big.size_bytes],
      ['0751', 'src/deep/a.txt', 'directory', 3e6],
    );
    assert.equal((await filesOf(session, 1, '?directory=src/deep/'))[0].path, 'src/deep/a.txt');
    assert.equal(await contentOf(session, 1, 'caf\\xe9'), 'latin\n');
    assert.equal(await contentOf(session, 1, 'zero'), '');

    const headers = { range: 'bytes=-10' };
    const tail = await stack.api.raw('GET', contentPath(session, 1, 'big'), undefined, { headers });
    assert.deepEqual([tail.status, (await tail.arrayBuffer()).byteLength], [206, 10]);
    for (const [status, pattern, path] of [
      [404, /nothing at src\/deep\/a.txt/, contentPath(session, 2, 'src/deep/a.txt')],
      [404, /nothing at \/etc\/passwd/, contentPath(session, 1, '../etc/passwd')],
      [400, /not a file/, contentPath(session, 1, 'link')],
      [400, /path is required/, `${session.path}/snapshots/1/content`],
      [400, /not a directory/, `${session.path}/snapshots/1/files?directory=big`],
      [404, /no snapshot 9/, `${session.path}/snapshots/9`],
    ])
      await stack.api.refused(status, pattern, 'GET', path);
  });

  test('a restore puts everything back, and keeps what it replaces', async () => {
    const session = await stack.api.session();
    const before = await run(session, `${ODD_TREE}; ${DESCRIBE}`);
    const after = await run(
      session,
      `chmod 700 locked locked/in; rm -r src link caf* locked/in/file; echo > locked/in/new
      chmod 500 locked/in; echo x > src; mkdir link; chmod 600 run.sh; rmdir empty; echo >> big
      ln -sfn elsewhere dangling; sleep 7311 & ${DESCRIBE}`,
    );
    assert.equal((await restore(session, 1)).restored_generation, 1);
    assert.ok(!stack.server.isRunning('sleep 7311'));
    assert.deepEqual(summary(await snapshotsOf(session)).slice(0, 2), [
      '4 restore complete',
      '3 before_restore complete',
    ]);
    assert.ok((await run(session, DESCRIBE)).endsWith(before));
    await restore(session, 3);
    assert.ok((await run(session, DESCRIBE)).endsWith(after));
  });

  test('a generation shows what its turn left, although the next follows at once', async () => {
    const session = await stack.api.session();
    await run(session, manyFiles(3000, 'first'));
    await run(session, 'rm -r d*');
    assert.deepEqual(
      (await snapshotsOf(session)).map((s) => s.entry_count),
      [0, 3030],
    );
  });

  test('a snapshot that hangs holds up only tools, and an interrupt does not lose it', async () => {
    const session = await sessionWith('echo held > a; sleep 7314 &');
    const all = stack.server.processes();
    let owner = all.find(({ command }) => command.startsWith('sleep 7314'));
    while (!owner.name.includes('toolserver')) owner = all.find(({ pid }) => pid === owner.parent);
    process.kill(owner.pid, 'SIGSTOP');
    const { id } = await stack.api.post(`${session.path}/snapshots`);

    assert.equal((await session.say('No tools.')).at(-1).stop_reason.type, 'end_turn');
    const turn = await session.begin(stack.model.script(bash('rm a')));
    await turn.next('agent.tool_use');
    assert.equal((await stack.api.get(`${session.path}/snapshots/${id}`)).status, 'pending');
    await session.send({ type: 'user.interrupt' });
    await turn.done;
    assert.equal((await newestOf(session)).status, 'complete');
    assert.equal(await contentOf(session, 'latest', 'a'), 'held\n');
    assert.ok(!stack.server.isRunning('sleep 7314'));
  });

  test('a stop does not lose a snapshot that is under way, and a deletion leaves nothing of one', async () => {
    const session = await stack.api.session();
    await run(session, `${manyFiles(3000, 'stopped')}; sleep 7312 &`);
    await session.send(userMessage(stack.model.script(bash('sleep 7313'))));
    await stack.api.post(`${session.path}/stop`);
    assert.ok(!stack.server.isRunning('sleep 731'));
    const first = (await snapshotsOf(session)).at(-1);
    assert.deepEqual([first.status, first.entry_count], ['complete', 3030]);

    await run(session, manyFiles(3000, 'doomed'));
    await stack.api.json('DELETE', session.path);
    await until(() => !fs.existsSync(`${stack.server.state}/sandbox/${session.id}`));
    await until(() => !blobsWith(stack.server, 'doomed').length);
    await until(() => !blobsWith(stack.server, 'stopped').length);
  });

  test('a running session is not restored', async () => {
    const session = await sessionWith('echo > a');
    const released = gate();
    await session.send(userMessage(stack.model.script(() => released)));
    await stack.api.refused(409, /is running/, 'POST', `${session.path}/snapshots/1/restore`);
    released.open('done');
    await session.settled();
  });

  test('a lost directory is restored by the next tool call, even within a turn', async () => {
    const session = await sessionWith('echo precious > a');
    loseSandbox(stack.server, session);
    const lose = () => (loseSandbox(stack.server, session), bash('cat a'));
    for (const { text } of await stack.tools(session, bash('cat a'), lose))
      assert.match(text, /precious\n$/);
    assert.deepEqual(summary(await snapshotsOf(session)), [
      '4 turn complete',
      '3 recovery complete',
      '2 recovery complete',
      '1 turn complete',
    ]);
  });

  test('a damaged snapshot is an error, and there are ways on from it', async () => {
    const session = await sessionWith('echo sound > a', 'echo about-to-rot > b');
    damage(stack.server, 'about-to-rot');
    await stack.api.refused(409, /damaged/, 'GET', contentPath(session, 2, 'b'));
    loseSandbox(stack.server, session);
    for (let i = 0; i < 2; i++) {
      const events = await session.say(stack.model.script(bash('touch ran')));
      assert.match(ofType(events, 'session.error')[0].error.message, /Snapshot 2 is damaged.* b\./);
      assert.equal(events.at(-1).stop_reason.type, 'retries_exhausted');
    }
    assert.equal((await newestOf(session)).blocks_tools, true);
    await stack.api.refused(409, /allow_loss/, 'POST', `${session.path}/snapshots`);

    const partial = await restore(session, 2, { allow_loss: true });
    assert.deepEqual(
      [partial.status, partial.problem],
      ['partial', 'b is damaged, and is left out.'],
    );
    assert.match(await run(session, 'ls'), /(^|\n)a\n$/);

    // A restore that fails its check touches nothing. The same bytes, seen again, mend it.
    await run(session, 'echo newer > c');
    const refused = await restore(session, 2);
    assert.deepEqual([refused.status, refused.blocks_tools], ['failed', false]);
    assert.match(await run(session, 'echo about-to-rot > again; cat c'), /newer/);
    assert.equal((await restore(session, 2)).status, 'complete');
    assert.match(await run(session, 'cat *'), /sound\nabout-to-rot\n$/);
  });

  test('a restore does not replace a file whose saved copy is damaged', async () => {
    const session = await sessionWith('echo > a', 'echo only-copy > b; sleep 0.1');
    damage(stack.server, 'only-copy');
    assert.match((await restore(session, 1)).problem, /would replace is damaged/);
    assert.equal((await restore(session, 1)).status, 'complete');
    assert.equal(await contentOf(session, 5, 'b'), 'only-copy\n');
  });

  test('what cannot be read is reported, and is not replaced unasked', async () => {
    const session = await sessionWith('echo > a', 'echo s > secret; mkdir shut; chmod 0 s*');
    const { status, problem } = await newestOf(session);
    assert.equal(status, 'partial');
    assert.match(problem, /^s\w+ could not be read, and is left out. So are others.$/);
    assert.equal((await filesOf(session, 2)).filter((entry) => entry.unreadable).length, 2);
    await stack.api.refused(409, /could not be read/, 'GET', contentPath(session, 2, 'secret'));
    assert.match((await restore(session, 1)).problem, /could be saved first.*allow_loss/);
    assert.equal((await restore(session, 1, { allow_loss: true })).status, 'complete');
    assert.match(await run(session, 'ls'), /(^|\n)a\n$/);
  });

  test('an environment can turn them off, and one can still be asked for', async () => {
    const config = { snapshot: { enabled: false } };
    const environment = await stack.api.post('/v1/environments', { name: 'plain', config });
    assert.deepEqual(environment.config.snapshot, config.snapshot);
    const session = await stack.api.session(undefined, { environment_id: environment.id });
    await run(session, 'echo asked > a');
    assert.deepEqual(await snapshotsOf(session), []);
    await stack.api.refused(409, /turned off/, 'POST', `${session.path}/fork`);
    await stack.api.post(`${session.path}/snapshots`);
    assert.deepEqual(summary(await snapshotsOf(session)), ['2 request complete']);
    assert.equal(await contentOf(session, 'latest', 'a'), 'asked\n');
  });

  test('deleting a session removes its bytes, and not those that its fork has', async () => {
    const session = await sessionWith('seq 9999 > long; echo for-both > a; echo for-one > b');
    await run(session, 'rm b');
    const child = await fork(session);
    await stack.api.json('DELETE', session.path);
    await until(() => !blobsWith(stack.server, 'for-one').length);
    assert.match(await run(child, 'cat a'), /for-both/);
    await stack.api.json('DELETE', child.path);
    await until(() => !blobsWith(stack.server, 'for-both').length);
  });
});

test('old generations go, and so do the dead parts of packs', async (t) => {
  const stack = await ownStack(t);
  await setSandboxOptions(stack.api, { max_snapshots: 2, max_sandboxes: 1 });
  const [session, other] = [await stack.api.session(), await stack.api.session()];
  for (const command of ['echo lasting > a; yes fleeting | head -99 > b', 'rm b', 'true']) {
    await sh(stack, session, command);
    await sh(stack, other, 'true');
  }
  assert.deepEqual(summary(await snapshotsOf(session)), ['3 turn complete', '2 turn complete']);
  await until(() => !blobsWith(stack.server, 'fleeting').length);
  assert.equal(await contentOf(session, 2, 'a'), 'lasting\n');
  await stack.api.refused(409, /no longer kept/, 'GET', contentPath(session, 1, 'a'));

  const { id: event_id } = (await session.events())[0];
  const path = `${session.path}/fork`;
  const error = await stack.api.refused(409, /"empty".*no longer kept/, 'POST', path, { event_id });
  assert.equal(error.code, 'workspace_not_kept');
  const child = await fork(session, { event_id, workspace: 'empty' });
  assert.match(await sh(stack, child, 'ls -A | wc -l'), /0\n$/);
});

test('a pack that is missing when it is due to be rewritten can still be put back', async (t) => {
  const stack = await ownStack(t);
  const { api, server } = stack;
  await setSandboxOptions(api, { max_snapshots: 2 });
  const session = await api.session();
  await sh(stack, session, 'echo lasting > a; yes fleeting | head -99 > b; sleep 0.1');
  await sh(stack, session, 'rm b');
  await newestOf(session);
  const [pack] = blobsWith(server, 'fleeting');
  fs.renameSync(pack, `${server.workspace}/away`);
  await sh(stack, session, 'true');
  await until(() => server.output.includes('is missing, and is not rewritten'));

  fs.renameSync(`${server.workspace}/away`, pack);
  assert.equal(await contentOf(session, 3, 'a'), 'lasting\n');
});

test('a workspace that is too large is reported, and is never quietly an older one', async (t) => {
  const stack = await ownStack(t);
  await setSandboxOptions(stack.api, { max_snapshot_mib: 1 });
  const session = await stack.api.session();
  await sh(stack, session, 'echo small > a');
  await sh(stack, session, 'truncate -s 2M b');
  await stack.api.refused(409, /"empty"/, 'POST', `${session.path}/fork`);
  assert.match((await newestOf(session)).problem, /more than the 1 MiB/);

  loseSandbox(stack.server, session);
  const events = await session.say(stack.model.script(bash('ls')));
  assert.match(ofType(events, 'session.error')[0].error.message, /Snapshot 2 failed/);
  assert.equal((await restore(session, 1)).status, 'complete');
  assert.match(await sh(stack, session, 'cat *'), /small\n$/);
});

test('snapshots, restores and forks that a kill cuts short are finished', async (t) => {
  const stack = await ownStack(t, { crashes: true });
  const { api, server } = stack;
  const session = await api.session();
  const digest = `(${DESCRIBE}) | sha256sum`;
  const last = (text) => text.trim().split('\n').at(-1);
  async function killWhen(probe) {
    await until(probe);
    const [runner] = server.processes('ma-runner');
    process.kill(runner.pid, 'SIGKILL');
    await until(() => server.processes('ma-runner').some(({ pid }) => pid !== runner.pid));
  }
  const isAt = (generation, probe) => async () => {
    const snapshot = await api.get(`${session.path}/snapshots/${generation}`);
    return snapshot.status !== 'pending' || probe(snapshot);
  };

  const first = await sh(stack, session, `${manyFiles(5000, 'one')}; ${digest}`);
  await killWhen(isAt(1, (snapshot) => snapshot.new_bytes));
  const second = await sh(stack, session, `${manyFiles(4000, 'two')}; rm -r d5*; ${digest}`);
  await server.restart('SIGKILL');

  await api.post(`${session.path}/snapshots/1/restore`);
  for (let i = 0; i < 2; i++) await killWhen(isAt(4, (snapshot) => snapshot.blocks_tools));
  assert.equal(last(await sh(stack, session, digest)), last(first));
  await restore(session, 3);
  assert.equal(last(await sh(stack, session, digest)), last(second));

  const forking = fork(session);
  await killWhen(async () => (await api.get('/v1/x/runs?kind=fork')).data[0]?.started_at);
  assert.equal(last(await sh(stack, await forking, digest)), last(second));
  assert.ok((await snapshotsOf(session)).every(({ status }) => status === 'complete'));
});
