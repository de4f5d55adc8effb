import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { ofType, Session, textOf, types, userMessage } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

describe('sessions', () => {
  const stack = sharedStack();
  const create = async (body) =>
    new Session(stack.api, (await stack.api.post('/v1/sessions', body)).id);

  test('a session keeps the version of its agent that it was made with', async () => {
    const { id } = await stack.api.agent({ system: 'One.' });
    const early = await create({ agent: id });
    await stack.api.post(`/v1/agents/${id}`, { system: 'Two.' });
    for (const [session, system] of [
      [early, 'One.'],
      [await create({ agent: id }), 'Two.'],
      [await create({ agent: { id, version: 1 } }), 'One.'],
      [await create({ agent: { type: 'agent_with_overrides', id, system: 'Three.' } }), 'Three.'],
    ]) {
      await session.say('Hello');
      assert.equal(stack.model.requests.at(-1).system, system);
      assert.equal((await session.read()).agent.system, system);
    }
  });

  test('initial events start a turn, and a bad one means no session', async () => {
    const { api } = stack;
    const body = {
      agent: 'agent_assistant',
      initial_events: [userMessage('One'), userMessage('Two')],
    };
    const created = await api.post('/v1/sessions', body);
    assert.equal(created.status, 'running');
    assert.deepEqual(
      ofType(await new Session(api, created.id).settled(), 'user.message').map(textOf),
      ['One', 'Two'],
    );

    body.initial_events.push(userMessage(' '));
    await api.refused(
      400,
      /initial_events.2.content cannot be blank/,
      'POST',
      '/v1/sessions',
      body,
    );
    assert.equal((await api.get('/v1/sessions')).first_id, created.id);
  });

  test('an update to a session is logged with only what changed', async () => {
    const session = await create({ agent: 'agent_assistant', title: 'Old', metadata: { a: '1' } });
    await stack.api.post(session.path, { title: 'Old' });
    await stack.api.post(session.path, { title: 'New' });
    const updated = await stack.api.post(session.path, {
      metadata: { b: '2' },
      agent: { tools: [] },
    });
    const [first, second, ...rest] = await session.events();
    assert.deepEqual(
      [first.title, first.metadata, second.title, rest],
      ['New', undefined, undefined, []],
    );
    assert.deepEqual([second.metadata, second.agent], [{ a: '1', b: '2' }, updated.agent]);
    await session.say('Hello');
    assert.deepEqual(stack.model.requests.at(-1).tools, []);
  });

  test('a running session cannot be archived, deleted or given other tools', async () => {
    const session = await stack.api.session();
    const held = gate();
    const turn = await session.begin(stack.model.script({ text: [held] }));
    await stack.api.refused(400, /running/, 'POST', `${session.path}/archive`);
    await stack.api.refused(400, /running/, 'DELETE', session.path);
    await stack.api.refused(400, /running/, 'POST', session.path, { agent: { tools: [] } });
    held.open('Done.');
    await turn.done;
  });

  test('archiving ends a session, its streams and its processes, and keeps its history', async () => {
    const session = await stack.api.session();
    await stack.tools(session, bash('sleep 7001 &'));
    await until(() => stack.server.isRunning('sleep 7001'));
    const stream = await session.watch();
    assert.equal((await stack.api.post(`${session.path}/archive`)).status, 'terminated');
    assert.equal((await stream.done).at(-1).type, 'session.status_terminated');
    await until(() => !stack.server.isRunning('sleep 7001'));
    await stack.api.refused(409, /archived/, 'POST', `${session.path}/messages`, {
      content: 'Hello',
    });
    assert.ok(types(await session.events()).includes('agent.tool_result'));
  });

  test('deleting a session removes its files, and follows no link among them', async () => {
    const { api, server } = stack;
    const session = await api.session();
    server.write('precious', 'keep');
    const hostile = `ln -s ${server.workspace} link; mkdir -p locked/in; chmod 0 locked/in locked;
      d=$(printf 'deep/%.0s' $(seq 200)); for i in $(seq 8); do mkdir -p $d; cd $d; done; echo made`;
    assert.deepEqual(await stack.tools(session, bash(hostile)), [
      { text: 'made\n', failed: false },
    ]);
    const stream = await session.watch();

    assert.equal((await api.json('DELETE', session.path)).type, 'session_deleted');
    assert.deepEqual(types(await stream.done), ['session.deleted']);
    await api.refused(404, /No session/, 'GET', `${session.path}/events`);
    await until(() => !fs.existsSync(`${server.state}/sandbox/${session.id}`));
    assert.equal(fs.readFileSync(`${server.workspace}/precious`, 'utf8'), 'keep');
  });

  test('stop ends every process before it answers, and a later message resumes', async () => {
    const session = await stack.api.session();
    const turn = await session.begin(
      stack.model.script(bash('echo kept > file; setsid sleep 7002 & sleep 7003')),
    );
    await until(() => stack.server.isRunning('sleep 7002') && stack.server.isRunning('sleep 7003'));
    await session.send(userMessage('Queued'));

    assert.equal((await stack.api.post(`${session.path}/stop`)).status, 'idle');
    assert.ok(!stack.server.isRunning('sleep 700'));
    assert.match(textOf(ofType(await turn.done, 'agent.tool_result')[0]), /interrupted/);
    assert.equal((await stack.api.post(`${session.path}/stop`)).status, 'idle');

    assert.match(
      (await stack.tools(session, bash('cat file')))[0].text,
      /^\[The earlier shell had ended.*\]\nkept\n$/,
    );
    assert.ok(stack.model.requests.at(-1).history.some(({ text }) => text === 'Queued'));
  });
});

describe('lists', () => {
  const stack = sharedStack();
  const ids = (page) => page.data.map((item) => item.id);

  test('a list pages both ways and in both orders, and filters', async () => {
    const { api } = stack;
    const made = [];
    for (let i = 0; i < 7; i++)
      made.push(await api.post('/v1/sessions', { agent: 'agent_assistant' }));
    const oldest = made.map((session) => session.id);
    const newest = [...oldest].reverse();

    const first = await api.get('/v1/sessions?limit=3&page=&beta=true');
    const second = await api.get(`/v1/sessions?limit=3&page=${first.next_page}`);
    const third = await api.get(`/v1/sessions?limit=3&page=${second.next_page}`);
    assert.deepEqual([...ids(first), ...ids(second), ...ids(third)], newest);
    assert.deepEqual(
      [first.prev_page, first.has_more, third.next_page, third.has_more],
      [null, true, null, false],
    );
    assert.deepEqual(
      ids(await api.get(`/v1/sessions?limit=3&page=${third.prev_page}`)),
      ids(second),
    );
    const back = await api.get(`/v1/sessions?limit=3&page=${second.prev_page}`);
    assert.deepEqual([ids(back), back.prev_page], [ids(first), null]);
    assert.deepEqual(ids(await api.get('/v1/sessions?limit=3&page=2')), ids(second));
    assert.deepEqual(
      ids(await api.get(`/v1/sessions?limit=3&after_id=${first.last_id}`)),
      ids(second),
    );
    assert.deepEqual(ids(await api.get('/v1/sessions?order=asc')), oldest);
    await api.refused(400, /other order/, 'GET', `/v1/sessions?order=asc&page=${first.next_page}`);

    const list = async (params) => ids(await api.sdk.beta.sessions.list(params));
    const other = await api.session({});
    const { agent } = await other.read();
    assert.deepEqual(await list({ agent_id: agent.id, agent_version: 1 }), [other.id]);
    assert.deepEqual(await list({ agent_id: agent.id, agent_version: 2 }), []);
    await api.post(`${other.path}/archive`);
    assert.deepEqual(await list({ statuses: ['terminated', 'running'], include_archived: true }), [
      other.id,
    ]);
    assert.deepEqual(ids(await api.get('/v1/sessions?status=idle')), newest);
    const time = made[3].created_at;
    const where = (matches) =>
      ids({ data: made.filter(({ created_at }) => matches(created_at)) }).reverse();
    assert.deepEqual(
      await list({ 'created_at[gt]': time }),
      where((created) => created > time),
    );
    assert.deepEqual(
      await list({ 'created_at[lte]': time }),
      where((created) => created <= time),
    );
  });

  test('events filter by type and list backwards', async () => {
    const session = await stack.api.session();
    await session.say('Hello');
    const page = await stack.api.sdk.beta.sessions.events.list(session.id, {
      types: ['user.message', 'agent.message'],
      order: 'desc',
    });
    assert.deepEqual(page.data.map(textOf), ['done', 'Hello']);
  });
});
