// Files on their way into a session, and its outputs on their way back.
import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { answer, customTool, errorsOf, ofType, userMessage, waitingFor } from '../support/api.mjs';
import { bash, call } from '../support/model.mjs';
import { snapshotsOf } from '../support/snapshots.mjs';
import { ownStack, PROVIDERS, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const OUT = '/mnt/session/outputs';
const PNG = Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.alloc(40)]);
const mount = (file, mount_path) => ({ type: 'file', file_id: file.id, mount_path });
const attach = (file, type = 'document') => ({ type, source: { type: 'file', file_id: file.id } });
const outputsOf = async (session) =>
  (await session.api.get(`/v1/files?order=asc&scope_id=${session.id}`)).data;

describe('a mounted file', () => {
  const stack = sharedStack();
  const run = async (session, command) => (await stack.tools(session, bash(command)))[0];

  it('is named to the model, is at each spelling of its path, and cannot be changed', async () => {
    const { api, model } = stack;
    const file = await api.upload('notes.txt', 'Notes.');
    const resources = [mount(file, '/uploads/notes.txt'), mount(file, '/in/deep.txt'), mount(file)];
    const session = await api.session({}, { resources });
    await api.json('DELETE', `/v1/files/${file.id}`);

    const all = `/uploads/notes.txt /mnt/session/uploads/in/deep.txt /mnt/session/uploads/${file.id}`;
    assert.equal((await run(session, `cat ${all}`)).text, 'Notes.Notes.Notes.');
    assert.match(model.requests.at(-1).system, /uploads\/in\/deep.txt \(6 bytes\)/);
    for (const attempt of ['echo x >> $f', 'rm $f', 'chmod +w $f', 'ln $f .', 'touch /mnt/new'])
      assert.ok((await run(session, `f=/uploads/notes.txt; ${attempt}`)).failed, attempt);
    const { resources: shown } = await session.read();
    assert.equal(shown[0].mount_path, '/mnt/session/uploads/notes.txt');
    assert.equal(String(await api.download(shown[0].file_id)), 'Notes.');
    await api.refused(409, /mounted/, 'DELETE', `/v1/files/${shown[0].file_id}`);
  });

  it('comes and goes while the sandbox runs, through the official SDK', async () => {
    const { resources } = stack.api.sdk.beta.sessions;
    const session = await stack.api.session({});
    const where = { session_id: session.id };
    await run(session, 'mark=same');
    const added = await resources.add(session.id, mount(await stack.api.upload('a', 'one'), 'a'));
    assert.equal((await run(session, 'cat /uploads/a; echo " $mark"')).text.trim(), 'one same');
    assert.deepEqual((await resources.list(session.id)).data, [added]);
    assert.deepEqual(await resources.retrieve(added.id, where), added);
    await assert.rejects(
      resources.update(added.id, { ...where, authorization_token: 'x' }),
      /repository/,
    );

    await resources.delete(added.id, where);
    assert.equal((await run(session, 'ls /uploads/ | wc -l')).text.trim(), '0');
    await resources.add(session.id, mount(await stack.api.upload('a', 'two'), 'a'));
    await stack.server.restart();
    assert.match((await run(session, 'cat /uploads/a')).text, /two/);
  });

  it('is refused where its path leaves the folder or meets another', async () => {
    const file = await stack.api.upload('a', 'x');
    const refused = (status, pattern, ...resources) =>
      stack.api.refused(status, pattern, 'POST', '/v1/sessions', {
        agent: 'agent_assistant',
        resources,
      });
    for (const bad of ['/uploads/../x', '/', 'a//b', 'a/', 'a\nb', 'x'.repeat(256)])
      await refused(400, /^resources.0.mount_path/, mount(file, bad));
    for (const other of ['/a/b', 'a', '/uploads/a/b/c'])
      await refused(
        400,
        /^resources.1.mount_path is at, above or below/,
        mount(file, 'a/b'),
        mount(file, other),
      );
    await refused(404, /file_none/, mount({ id: 'file_none' }));
    await refused(400, /500 files/, ...Array.from({ length: 501 }, (_, n) => mount(file, `${n}`)));
  });
});

for (const provider of PROVIDERS) {
  describe(`an attachment for ${provider}`, () => {
    const stack = sharedStack({ provider });
    const lastRequest = () => JSON.stringify(stack.model.requests.at(-1).body);

    it('of any type reaches the sandbox byte for byte, and the model sees what it can', async () => {
      const { api, model } = stack;
      const bytes = randomBytes(300_000);
      const [binary, text, image] = [
        await api.upload('a b.bin', bytes),
        await api.upload('a.csv', 'x,y\n1,2'),
        await api.upload('a.png', PNG),
      ];
      const session = await api.session({});
      await session.say('Hello.');
      const place = `/mnt/session/uploads/attachments/${binary.id}/a b.bin`;
      const prompt = { type: 'text', text: model.script(bash(`sha256sum < '${place}'`)) };
      const events = await session.say([
        attach(binary),
        attach(text),
        attach(image, 'image'),
        attach(text),
        prompt,
      ]);

      assert.deepEqual(ofType(events, 'user.message')[0].content[0], attach(binary));
      for (const part of [
        place,
        'x,y\\n1,2',
        PNG.toString('base64'),
        createHash('sha256').update(bytes).digest('hex'),
      ])
        assert.ok(lastRequest().includes(part), part);
      assert.equal((await session.read()).resources.length, 3);
      await stack.assertUsable(session);
    });

    it("can be in a queued message, or a custom tool's result", async () => {
      const { api, model } = stack;
      const session = await api.session({ tools: [customTool('fetch')] });
      const [id] = waitingFor(await session.say(model.script(call('fetch', {}))));
      const queued = await api.upload('q.txt', 'QUEUED TEXT');
      await session.send({ type: 'user.message', content: [attach(queued)] });
      await api.json('DELETE', `/v1/files/${queued.id}`);
      await session.send(answer(id, [attach(await api.upload('r.txt', 'RESULT TEXT'))]));
      await session.settled();
      assert.match(lastRequest(), /RESULT TEXT.*QUEUED TEXT/);
      await api.refused(404, /No file/, 'POST', `${session.path}/messages`, {
        content: [attach(queued)],
      });
    });
  });
}

it('messages that are read together share one allowance for what the model is shown', async (t) => {
  const { api, model } = await ownStack(t);
  const image = await api.upload('a.png', Buffer.concat([PNG, Buffer.alloc(3 << 20)]));
  const session = await api.session({});
  await session.send(...Array(8).fill({ type: 'user.message', content: [attach(image)] }));
  await session.settled();
  const request = JSON.stringify(model.requests.at(-1).body);
  assert.equal(request.match(/Attached: /g).length, 8);
  assert.equal(request.match(/data:image\/png/g).length, 6);
});

describe('outputs', () => {
  const stack = sharedStack();

  it('are listed when the session goes idle, and a path keeps its id', async () => {
    const session = await stack.api.session({});
    await stack.tools(
      session,
      bash(`cd ${OUT}; mkdir sub; printf one > sub/a.md; head -c 3000000 /dev/zero > b`),
    );
    const named = async () =>
      Object.fromEntries((await outputsOf(session)).map((file) => [file.output_path, file]));
    const first = await named();
    assert.deepEqual(
      [first['sub/a.md'].filename, first['sub/a.md'].mime_type, first.b.size_bytes],
      ['a.md', 'text/markdown', 3e6],
    );
    assert.deepEqual(first.b.scope, { type: 'session', id: session.id });
    assert.deepEqual((await stack.api.get('/v1/files')).data, []);

    await stack.tools(session, bash(`printf two > sub/a.md; touch b`));
    assert.deepEqual((await named()).b, first.b);
    assert.equal(String(await stack.api.download(first['sub/a.md'].id)), 'two');

    await stack.api.json('DELETE', `/v1/files/${first.b.id}`);
    await stack.tools(session, bash('rm -r sub'));
    assert.deepEqual(Object.keys(await named()), ['sub/a.md']);
  });

  it('are listed after a failure, a wait for a client and an interrupt too', async () => {
    const { model } = stack;
    const session = await stack.api.session({
      tools: [{ type: 'agent_toolset_20260401' }, customTool('ask')],
    });
    await session.say(model.script(bash(`echo > ${OUT}/1`), { status: 401 }));
    assert.equal((await outputsOf(session)).length, 1);
    const stream = await session.begin(model.script(bash(`echo > ${OUT}/2; sleep 1234`)));
    await until(() => stack.server.isRunning('sleep 1234'));
    await session.send({ type: 'user.interrupt' });
    await stream.done;
    assert.equal((await outputsOf(session)).length, 2);
    await session.say(model.script(bash(`echo > ${OUT}/3`), call('ask', {})));
    assert.equal((await outputsOf(session)).length, 3);
  });

  it('never follow a link, and the user is told of what is left out', async () => {
    const session = await stack.api.session({});
    const secret = path.join(stack.server.state, 'secrets.key');
    const events = await session.say(
      stack.model.script(
        bash(
          `cd ${OUT}; ln -s ${secret} link; ln -s / root; mkfifo pipe; truncate -s 501M huge; echo > fine; echo > $'\\xff'`,
        ),
      ),
    );
    assert.deepEqual((await outputsOf(session)).map(({ filename }) => filename).sort(), [
      '%FF',
      'fine',
    ]);
    const { message } = ofType(events, 'session.error')[0].error;
    for (const part of ['link is a link', 'pipe is', 'huge is larger than 500 MiB'])
      assert.ok(message.includes(part), message);
    assert.equal(events.at(-1).stop_reason.type, 'end_turn');
  });

  it('stay apart when their names differ only in bytes that are not UTF-8', async () => {
    const session = await stack.api.session({});
    await stack.tools(session, bash(`cd ${OUT}; printf 1 > $'\\xe8.txt'; printf 2 > $'\\xe9.txt'`));
    const kept = {};
    for (const { id, filename } of await outputsOf(session))
      kept[filename] = String(await stack.api.download(id));
    assert.deepEqual(kept, { '%E8.txt': '1', '%E9.txt': '2' });
  });

  it('are gathered, as is the workspace, while a background job removes directories', async () => {
    const session = await stack.api.session({});
    const churn = (place) =>
      `(cd ${place}; while :; do mkdir {1..300}; rmdir {1..300}; done) &> /dev/null &`;
    await stack.tools(session, bash(churn(OUT) + churn('/workspace')));
    for (let turn = 0; turn < 20; turn++)
      assert.deepEqual(errorsOf(await session.say(stack.model.script(bash('true')))), []);
    const problems = (await snapshotsOf(session)).flatMap(({ problem }) => problem ?? []);
    await stack.api.json('DELETE', session.path);
    assert.deepEqual(problems, []);
  });

  it('outlast a crash in the turn that wrote them, and go with their session', async (t) => {
    const { api, model, server } = await ownStack(t, { crashes: true });
    const upload = await api.upload('in', 'in');
    const blobs = () => fs.readdirSync(path.join(server.state, 'files')).join();
    const before = blobs();
    const session = await api.session({}, { resources: [mount(upload)] });
    const asked = gate();
    await session.send(
      userMessage(model.script(bash(`echo out > ${OUT}/a`), () => void asked.open())),
    );
    await asked;
    await server.restart('SIGKILL');
    await session.settled();
    const [output] = await outputsOf(session);
    assert.equal(String(await api.download(output.id)), 'out\n');

    await api.json('DELETE', session.path);
    await api.refused(404, /No file/, 'GET', `/v1/files/${output.id}`);
    await until(() => blobs() === before);
    assert.equal(String(await api.download(upload.id)), 'in');
  });
});
