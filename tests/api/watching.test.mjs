// What a page that stays open needs: changes, a reply that is under way, thinking and policies.
import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, it } from 'node:test';
import { customTool, ofType, textOf, toolset, userMessage } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { execute } from '../support/server.mjs';
import { ownStack, PROVIDERS, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const changes = (api, cursor) =>
  api.stream('GET', '/v1/x/changes/stream', undefined, cursor && { 'last-event-id': cursor });
const summary = ({ events }) =>
  ofType(events, 'change').map(({ resource, status }) => `${resource} ${status}`);
const previewed = ({ events }) =>
  ofType(events, 'event_delta')
    .map(({ delta }) => delta.content.text)
    .join('');

describe('the stream of changes', () => {
  const stack = sharedStack();

  it('names what changed and its state, and nothing of what was said', async () => {
    const { api, model } = stack;
    const stream = await changes(api);
    await stream.next('resync');
    const session = await api.session({ name: 'PRIVATE', tools: [toolset('always_ask')] });
    await session.say(model.scriptFor('PRIVATE', bash('echo PRIVATE')));
    await api.post(session.path, { title: 'PRIVATE' });
    await api.raw('POST', '/v1/agents', { refused: true });
    await api.json('DELETE', session.path);
    await api.post('/v1/x/runner/resume');
    await stream.next('change', 7);
    stream.close();
    assert.deepEqual(summary(stream), [
      'agent null',
      'session idle',
      'session running',
      'session requires_action',
      'session null',
      'session deleted',
      'runner null',
    ]);
    assert.equal(stream.events[2].id, session.id);
    assert.doesNotMatch(JSON.stringify(stream.events), /PRIVATE/);
  });

  it('resumes after a restart with no gap or repeat', async () => {
    const { api, server } = stack;
    const before = await changes(api);
    const { seq } = await before.next('resync');
    before.close();
    await api.agent();
    await server.restart();
    const after = await changes(api, String(seq));
    await api.session();
    await after.next('change', 2);
    after.close();
    assert.deepEqual(summary(after), ['agent null', 'session idle']);
    assert.deepEqual(
      after.events.map((event) => event.seq),
      [seq + 1, seq + 2],
    );
  });

  it('forgets old changes, and tells whoever missed them to read everything', async (t) => {
    const { api, server } = await ownStack(t);
    await server.stop();
    const fill = `INSERT INTO change SELECT value, 1, 'agent', NULL, NULL, 1 FROM generate_series(2, 60499)`;
    await execute('sqlite3', [path.join(server.state, 'data.db'), fill]);
    await server.start();
    await api.agent();
    for (const [cursor, first] of [
      ['10499', 'resync 60500'],
      ['10500', 'change 10501'],
      ['99999', 'resync 60500'],
    ]) {
      const stream = await changes(api, cursor);
      const { type, seq } = await until(() => stream.events[0]);
      stream.close();
      assert.equal(`${type} ${seq}`, first);
    }
    await api.refused(400, /seq of a change/, 'GET', '/v1/x/changes/stream?last_event_id=x');
  });
});

describe('a stream that catches up', () => {
  const stack = sharedStack();

  it('gets the start of a reply that nobody was watching, from any cursor', async () => {
    const session = await stack.api.session();
    const rest = gate();
    await session.send(userMessage(stack.model.script({ text: ['One, ', 'two, ', rest] })));
    const query = '?event_deltas[]=agent.message&catch_up=true';

    const first = await session.watch(query);
    await until(() => previewed(first) === 'One, two, ');
    first.close();
    const streams = [await session.watch(query), await session.watch(`${query}&last_event_id=0`)];
    const plain = await session.watch('?event_deltas[]=agent.message');
    await until(() => streams.every((stream) => previewed(stream) === 'One, two, '));

    rest.open('three.');
    for (const stream of [...streams, plain]) {
      assert.equal(textOf(await stream.next('agent.message')), 'One, two, three.');
      assert.equal(previewed(stream), stream === plain ? '' : 'One, two, three.');
      stream.close();
    }
  });
});

for (const provider of PROVIDERS) {
  describe(`thinking from ${provider}`, () => {
    const stack = sharedStack({ provider });

    it('is on its own route, without its signature, and in no event', async () => {
      const session = await stack.api.session();
      const events = await session.say(stack.model.script({ thinking: 'Hmm.', text: 'Yes.' }));
      const { data } = await stack.api.get(`${session.path}/thinking`);
      const { id } = ofType(events, 'agent.thinking')[0];
      const { duration_ms } = data[0];
      assert.deepEqual(data, [{ id, type: 'thinking', text: 'Hmm.', duration_ms }]);
      assert.doesNotMatch(JSON.stringify(events), /Hmm\./);
    });
  });
}

describe("an agent's tools", () => {
  const stack = sharedStack();
  const definition = {
    name: 'careful',
    model: 'default',
    tools: [
      toolset('always_ask', [
        { name: 'read', permission_policy: { type: 'always_allow' } },
        { name: 'write', enabled: false },
      ]),
      customTool('page'),
    ],
  };

  it('are listed with the policy that applies, before and after it is saved', async () => {
    const { api } = stack;
    const verdict = await api.post('/v1/x/agents/validate', definition);
    assert.equal((await api.get('/v1/agents')).data.length, 1);
    const { id } = await api.agent(definition);
    await api.post(`/v1/agents/${id}`, { tools: [] });

    const { data } = await api.get(`/v1/agents/${id}/tools?version=1`);
    assert.deepEqual(verdict, { valid: true, errors: [], tools: data });
    const policies = Object.fromEntries(
      data.map((tool) => [tool.name, tool.enabled && tool.policy]),
    );
    assert.deepEqual(
      [policies.bash, policies.read, policies.write, policies.page],
      ['always_ask', 'always_allow', false, 'always_allow'],
    );
    assert.ok((await api.get(`/v1/agents/${id}/tools`)).data.every((tool) => !tool.enabled));
  });

  it('are checked as saving would check them', async () => {
    const tools = [customTool('page'), customTool('page')];
    const verdict = await stack.api.post('/v1/x/agents/validate', { ...definition, tools });
    assert.deepEqual([verdict.valid, verdict.errors[0].path], [false, 'tools.1.name']);
  });
});
