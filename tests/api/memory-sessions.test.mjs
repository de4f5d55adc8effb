// Memory stores in sessions: mounts, the agent's writes, conflicts and crashes.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { ofType, Session } from '../support/api.mjs';
import { fill, newStore } from '../support/memory.mjs';
import { bash, call } from '../support/model.mjs';
import { isRoot, ownStack, sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

const NOTES = '/mnt/memory/notes';
const attach = ({ id }, more) => ({ type: 'memory_store', memory_store_id: id, ...more });
const inNotes = (command) => bash(`cd ${NOTES}; ${command}`);
const changesOf = async (store, session) =>
  (await store.versions({ session_id: session.id })).map((v) => `${v.operation} ${v.path}`).sort();

async function sessionWith({ api }, ...resources) {
  const { id: agent } = await api.agent();
  return new Session(api, (await api.post('/v1/sessions', { agent, resources })).id);
}

async function mounted(stack, contents) {
  const store = await newStore(stack.api, contents);
  const session = await sessionWith(stack, attach(store));
  const directory = `${stack.server.state}/sandbox/${session.id}`;
  const run = async (command) => (await stack.tools(session, inNotes(command)))[0].text;

  /** Runs the command, and `meanwhile` after it but before its call has ended. */
  async function race(command, meanwhile) {
    const [reached, released] = ['reached', 'released'].map((name) => `/workspace/${name}`);
    const result = run(
      `${command}; touch ${reached}; until [ -e ${released} ]; do sleep 0.01; done; rm ${reached} ${released}`,
    );
    await until(() => fs.existsSync(directory + reached));
    await meanwhile();
    fs.writeFileSync(directory + released, '');
    return result;
  }
  return { store, session, directory, run, race };
}

describe('memory in sessions', () => {
  const stack = sharedStack();

  test("the usage guide's store is mounted, and announced in the system prompt", async () => {
    const { api, model } = stack;
    const store = await api.post('/v1/memory_stores', {
      name: 'project-memory',
      description: 'Long-term project notes',
    });
    await api.post(`/v1/memory_stores/${store.id}/memories`, {
      path: '/notes/overview',
      content: 'Use concise release notes.',
    });
    const instructions = 'Use this store for durable project notes.';
    const resource = attach(store, { access: 'read_write', instructions });
    const session = await sessionWith(stack, resource);
    const mount_path = '/mnt/memory/project-memory';
    const shown = { ...resource, name: store.name, description: store.description, mount_path };

    await api.sdk.beta.memoryStores.update(store.id, { name: 'renamed' });
    assert.deepEqual((await api.sdk.beta.sessions.retrieve(session.id)).resources, [shown]);
    assert.deepEqual((await api.sdk.beta.sessions.resources.list(session.id)).data, [shown]);
    const [read] = await stack.tools(
      session,
      call('read', { file_path: `${mount_path}/notes/overview` }),
    );
    assert.match(read.text, /Use concise release notes\./);
    for (const part of [`${mount_path} (read-write)`, store.description, instructions])
      assert.ok(JSON.stringify(model.requests.at(-1).body).includes(part), part);
  });

  test('stores of one name get their own directories, and sessions are listed by store', async () => {
    const stores = await Promise.all(Array.from({ length: 9 }, () => newStore(stack.api)));
    const session = await sessionWith(stack, attach(stores[0]), attach(stores[1]));
    await sessionWith(stack, attach(stores[2]));
    assert.deepEqual(
      (await session.read()).resources.map(({ mount_path }) => mount_path),
      [NOTES, `${NOTES}-2`],
    );
    const listed = async (query) =>
      (await stack.api.sdk.beta.sessions.list(query)).data.map(({ id }) => id);
    assert.deepEqual(await listed({ memory_store_id: stores[1].id }), [session.id]);
    assert.deepEqual(
      await listed({ memory_store_id: stores[1].id, agent_id: 'agent_assistant' }),
      [],
    );

    const refused = (status, pattern, resources) =>
      stack.api.refused(status, pattern, 'POST', '/v1/sessions', {
        agent: 'agent_assistant',
        resources: resources.map((store) => attach(store)),
      });
    await refused(400, /resources.8.memory_store_id is one more than the 8/, stores);
    await refused(400, /attached twice/, [stores[0], stores[0]]);
    await refused(404, /No memory store/, [{ id: 'memstore_none' }]);
    await stack.api.post(`${stores[3].path}/archive`);
    await refused(400, /archived/, [stores[3]]);
  });

  test('writes, renames and deletions are versions before their result is seen', async () => {
    const { store, session } = await mounted(stack, {
      '/a': 'A',
      '/b': 'B',
      '/c': 'C',
      '/d/e': 'E',
    });
    const before = await store.at('/b');
    let seen;
    const results = await stack.tools(
      session,
      inNotes(`printf '+\\0' >> a; mkdir x; mv b x/b; rm c; rm -r d; printf D > d; touch empty`),
      async () => {
        seen = await store.contents();
        return call('write', { file_path: `${NOTES}/d`, content: 'F' });
      },
    );
    assert.doesNotMatch(JSON.stringify(results), /Memory:/);
    assert.deepEqual(seen, { '/a': 'A+\0', '/x/b': 'B', '/d': 'D', '/empty': '' });
    assert.equal((await store.at('/x/b')).id, before.id);
    assert.deepEqual(await changesOf(store, session), [
      'created /d',
      'created /empty',
      'deleted /c',
      'deleted /d/e',
      'modified /a',
      'modified /d',
      'modified /x/b',
    ]);
    const [{ created_by }] = await store.versions();
    assert.deepEqual(created_by, { type: 'session_actor', session_id: session.id });
  });

  test("each call sees others' changes, and a read-only store takes no write", async () => {
    const { store, session, run } = await mounted(stack, { '/a': 'A', '/d/e': 'E', '/gone': '' });
    const reader = await sessionWith(stack, attach(store, { access: 'read_only' }));
    const show = bash(`cd /mnt/memory; grep -r '' notes | sort; ls notes`);
    const change = async () => {
      await run('printf B > a; rm gone');
      await store.update((await store.at('/d/e')).id, { path: '/d' });
      return show;
    };
    const after = 'notes/a:B\nnotes/d:E\na\nd\n';
    const [first, second, write] = await stack.tools(
      reader,
      show,
      change,
      inNotes('echo x > a; rm d; touch new ../other; chmod +w .'),
    );
    assert.match(first.text, /^notes\/a:A\nnotes\/d\/e:E\na\nd\ngone/);
    assert.equal(second.text.trim(), after.trim());
    assert.equal(write.text.match(/Read-only file system/g).length, 5);

    const [, later] = await stack.tools(session, show, async () => {
      await store.update((await store.at('/a')).id, { content: 'C' });
      return show;
    });
    assert.match(later.text, /^notes\/a:C\nnotes\/d:E\n.*notes\/a has been changed by someone/s);
    assert.deepEqual(await changesOf(store, reader), []);
  });

  test('when both sides change a memory, both are kept and the agent is told', async () => {
    const names = ['both.md', 'i-delete', 'they-delete', 'they-move', 'i-move', 'same'];
    const { store, run, race } = await mounted(
      stack,
      Object.fromEntries(names.map((name) => [`/${name}`, name])),
    );
    const told = await race(
      'for f in both.md they-delete they-move new tree same; do printf mine > $f; done; rm i-delete; mv i-move moved',
      async () => {
        const update = async (path, change) => store.update((await store.at(path)).id, change);
        for (const path of ['/both.md', '/i-delete', '/i-move'])
          await update(path, { content: 'theirs' });
        await update('/they-move', { path: '/elsewhere' });
        await update('/same', { content: 'mine' });
        await store.delete((await store.at('/they-delete')).id);
        for (const path of ['/new', '/tree/leaf']) await store.create(path, 'theirs');
      },
    );
    const contents = await store.contents();
    assert.deepEqual(JSON.parse(JSON.stringify(contents).replace(/conflict-\w+/g, 'conflict')), {
      '/both.md': 'theirs',
      '/both.conflict.md': 'mine',
      '/elsewhere': 'mine',
      '/i-delete': 'theirs',
      '/moved': 'theirs',
      '/new': 'theirs',
      '/new.conflict': 'mine',
      '/same': 'mine',
      '/they-delete': 'mine',
      '/tree/leaf': 'theirs',
      '/tree.conflict': 'mine',
    });
    for (const path of Object.keys(contents).filter((one) => one.includes('conflict')))
      assert.ok(told.includes(`saved as ${NOTES}${path}.`), told);
    assert.match(told, /i-delete was changed by someone else while you deleted it/);
    assert.match(told, /they-delete was deleted by someone else/);
    assert.deepEqual(
      (await run(`grep -r ''`)).trim().split('\n').sort(),
      Object.entries(contents)
        .map(([path, text]) => `${path.slice(1)}:${text}`)
        .sort(),
    );
  });

  test('a call that was decided on before a change may add to it, and not undo it', async () => {
    const paths = ['/appended', '/edited', '/replaced', '/removed'];
    const { store, session } = await mounted(
      stack,
      Object.fromEntries(paths.map((path) => [path, 'old\n'])),
    );
    const [, stale] = await stack.tools(
      session,
      inNotes('cat *'),
      async () => {
        for (const { id } of await store.list())
          await store.update(id, { content: 'old\ntheirs\n' });
        await store.create('/new', 'theirs\n');
        return inNotes(
          'echo mine >> appended; sed -i s/old/mine/ edited; echo mine | tee replaced > new; rm removed',
        );
      },
      inNotes('echo merged > replaced; rm replaced.conflict-* new.conflict-*'),
    );
    assert.equal(stale.text.match(/your version was saved as/g).length, 2);
    assert.deepEqual(await store.contents(), {
      '/appended': 'old\ntheirs\nmine\n',
      '/edited': 'mine\ntheirs\n',
      '/new': 'theirs\n',
      '/removed': 'old\ntheirs\n',
      '/replaced': 'merged\n',
    });
  });

  test('what cannot be stored is named once, and is saved when it has been mended', async () => {
    const { store, session } = await mounted(stack, { '/big': 'small' });
    const [first, second] = await stack.tools(
      session,
      inNotes(
        `yes | head -c 102401 > big; printf '\\xff' > binary; touch $'a\\nb' $'\\xfe'; echo ok > ok`,
      ),
      inNotes('echo mended > binary'),
    );
    assert.match(first.text, /big was not saved: a memory may have at most 102400 bytes/);
    assert.match(first.text, /binary was not saved: content must be UTF-8/);
    assert.match(
      first.text,
      /a\nb was not saved: path cannot hold the invisible character U\+000A/,
    );
    assert.match(first.text, /\ufffd was not saved: path must be UTF-8/);
    assert.doesNotMatch(second.text, /Memory:/);
    assert.deepEqual(await store.contents(), {
      '/big': 'small',
      '/binary': 'mended\n',
      '/ok': 'ok\n',
    });
  });

  test('links, pipes and closed directories are neither followed nor taken for deletions', async () => {
    const contents = { '/link': 'L', '/pipe': 'P', '/closed/a': 'A', '/linked/b': 'B' };
    const { store, session } = await mounted(stack, contents);
    const [first, second, , last] = await stack.tools(
      session,
      inNotes(
        'ln -sf /etc/passwd link; rm -r pipe linked; mkfifo pipe; ln -s /workspace linked; chmod 0 closed',
      ),
      async () => {
        await store.create('/linked/c', 'C');
        return bash('ls /workspace; echo end');
      },
      async () => {
        assert.deepEqual(await changesOf(store, session), []);
        return inNotes('rm linked');
      },
      inNotes('cat linked/*'),
    );
    assert.equal(first.text.match(/was not saved/g).length, 4);
    assert.equal(second.text.trim(), 'end');
    // With the link gone, the agent's deletion of what it had there counts, and the rest comes in.
    assert.equal(last.text, 'C');
    assert.deepEqual(await changesOf(store, session), ['deleted /linked/b']);
  });

  test('a memory whose name no file can have is left out, and kept', async () => {
    const contents = { [`/${'n'.repeat(256)}`]: 'long', '/short': '' };
    const { store, run } = await mounted(stack, contents);
    assert.match(await run('ls'), /^short\n.*is left out/s);
    assert.deepEqual(await store.contents(), contents);
  });

  test('a full store takes a file once there is room, and a conflict at any time', async () => {
    const { store, session, race } = await mounted(stack, { '/a': 'A' });
    await fill(stack.server.url, store.id, 1999);
    const [full] = await stack.tools(session, inNotes('echo > b'), inNotes('rm topic-0/note-0.md'));
    assert.match(full.text, /b was not saved: The store is full/);
    assert.deepEqual(await changesOf(store, session), ['created /b', 'deleted /topic-0/note-0.md']);
    const { id } = await store.at('/a');
    assert.match(await race('echo > a', () => store.update(id, { content: '' })), /saved as/);
  });

  test('an archived store, and a deleted one, take nothing and say so', async () => {
    const { store, session, run } = await mounted(stack, { '/a': 'A', '/b': 'B' });
    await stack.api.post(`${store.path}/archive`);
    const told = await run('echo > a; rm b; echo > c');
    assert.equal(told.match(/was not saved: The memory store \w+ is archived/g).length, 2);
    assert.match(told, /b is back/);
    assert.deepEqual(await changesOf(store, session), []);
    await stack.api.json('DELETE', store.path);
    assert.match(await run('ls'), /^a\nc\n.*c was not saved: The store has been deleted/s);
  });

  test('a directory that the host loses is filled again, whenever that happens', async () => {
    const contents = { '/a': 'A', '/d/e': 'E' };
    const { store, session, directory, run, race } = await mounted(stack, contents);
    const lose = (part) => fs.rmSync(directory + part, { recursive: true });
    await run('true');
    for (const part of ['', '/memory/notes', '/memory/notes/d', '/mnt/memory']) {
      lose(part);
      assert.match(await run('cat a d/e'), /AE/, part);
    }
    await race('true', () => lose('/memory'));
    const [, last] = await stack.tools(
      session,
      bash('true'),
      () => (lose(''), inNotes('cat a d/e')),
    );
    assert.match(last.text, /AE/);
    assert.deepEqual(await changesOf(store, session), []);
  });

  test("a background job's write is saved when the turn ends", async () => {
    const { store, session, directory } = await mounted(stack);
    await stack.tools(
      session,
      inNotes(
        '(until [ -e /workspace/go ]; do sleep 0.01; done; echo late > late; rm /workspace/go) &',
      ),
      async () => {
        fs.writeFileSync(`${directory}/workspace/go`, '');
        await until(() => !fs.existsSync(`${directory}/workspace/go`));
        return 'Done.';
      },
    );
    assert.deepEqual(await store.contents(), { '/late': 'late\n' });
  });

  test('a fork has the same stores, as they are now', async () => {
    const { store, session, run } = await mounted(stack, { '/a': 'A' });
    await run('printf B > b');
    await store.create('/c', 'C');
    const fork = new Session(stack.api, (await stack.api.post(`${session.path}/fork`)).id);
    assert.match((await stack.tools(fork, inNotes('cat a b c | tee d')))[0].text, /ABC/);
    assert.deepEqual(await changesOf(store, fork), ['created /d']);
  });

  test('sessions that append to one memory at once lose no line', async () => {
    const store = await newStore(stack.api, { '/log': '' });
    const lines = [1, 2, 3].map((writer) => [1, 2, 3, 4, 5].map((step) => `${writer}.${step}`));
    await Promise.all(
      lines.map(async (own) => {
        const steps = own.map((line) => inNotes(`echo ${line} >> log`));
        await stack.tools(await sessionWith(stack, attach(store)), ...steps);
      }),
    );
    const kept = Object.values(await store.contents())
      .join('')
      .trim()
      .split('\n');
    assert.deepEqual([...new Set(kept)].sort(), lines.flat());
  });
});

for (const victim of ['ma-runner', 'toolserver']) {
  test(`a write outlasts the death of ${victim}, which deletes nothing`, async (t) => {
    const stack = await ownStack(t, { crashes: true });
    const { store, session } = await mounted(stack, { '/a': 'A', '/b': 'B' });
    await session.begin(stack.model.script(inNotes('echo + >> a; echo C > c; rm b; sleep 987')));
    await until(() => stack.server.processes('sleep').length);
    for (const { pid } of stack.server.processes(victim)) process.kill(pid, 'SIGKILL');

    assert.ok(ofType(await session.settled(), 'agent.tool_result')[0].is_error);
    assert.deepEqual(await store.contents(), { '/a': 'A+\n', '/b': 'B', '/c': 'C\n' });
  });
}

test('files that a power cut has emptied or set back undo nothing', async (t) => {
  const stack = await ownStack(t);
  const { store, directory, run } = await mounted(stack, { '/a': 'old', '/b': 'B', '/c': 'C' });
  await run('printf new > a');
  await stack.server.stop('SIGKILL');
  fs.writeFileSync(`${directory}/memory/notes/a`, 'old');
  fs.writeFileSync(`${directory}/memory/notes/b`, '');
  fs.rmSync(`${directory}/memory/notes/c`);
  await stack.server.start();
  assert.match(await run('cat a b c'), /newBC/);
  assert.equal((await store.versions()).length, 4);
});

test('a server that is not root mounts stores too', { skip: !isRoot }, async (t) => {
  const { store, run } = await mounted(await ownStack(t, { uid: 12345 }), { '/a': 'A' });
  await run('cat a a > b');
  assert.equal((await store.contents())['/b'], 'AA');
});

test('with memory off in the settings, no store is attached', async (t) => {
  const stack = await ownStack(t);
  const { api } = stack;
  const store = await newStore(api, { '/a': 'A' });
  const check = async () => (await api.post('/v1/x/settings/test', { area: 'memory' })).checks[0];
  assert.match((await check()).message, /1 sound, 0 damaged/);

  const { revision, saved_config: config } = await api.get('/v1/x/settings');
  config.memory.enabled = false;
  await api.json('PUT', '/v1/x/settings', { revision, config });
  assert.equal((await check()).status, 'skipped');
  await api.refused(400, /memory.enabled/, 'POST', '/v1/sessions', {
    agent: 'agent_assistant',
    resources: [attach(store)],
  });
});
