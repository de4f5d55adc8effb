import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { betaTool } from '@anthropic-ai/sdk/helpers/beta/json-schema';
import {
  answer,
  Session,
  confirm,
  customTool,
  ofType,
  textOf,
  toolset,
  types,
  userMessage,
  waitingFor,
} from '../support/api.mjs';
import { bash, call } from '../support/model.mjs';
import { statusOf } from '../support/processes.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const LOOKUP = customTool('lookup');

describe('policies', () => {
  const stack = sharedStack();
  const hasFile = (session, name) =>
    fs.existsSync(`${stack.server.state}/sandbox/${session.id}/workspace/${name}`);

  for (const [change, tools] of [
    ['gone', []],
    ['to be confirmed', [toolset('always_ask')]],
  ]) {
    test(`a call that has yet to run is refused once its tool is ${change}`, async () => {
      const asking = { name: 'write', permission_policy: { type: 'always_ask' } };
      const session = await stack.api.session({ tools: [toolset('always_allow', [asking])] });
      const calls = [call('write', { file_path: 'a', content: 'a' }), bash('touch ran')].flatMap(
        (step) => step.calls,
      );
      const [id] = waitingFor(await session.say(stack.model.script({ calls })));
      await stack.api.post(session.path, { agent: { tools } });
      await session.send(confirm(id, 'deny'));
      const results = ofType(await session.settled(), 'agent.tool_result');
      assert.match(textOf(results[1]), /permission has changed/);
      assert.ok(!hasFile(session, 'ran'));
    });
  }

  test('a long list of patterned values does not hide a wrong type after it', async () => {
    const properties = { ids: { type: 'array', items: { pattern: '^a' } }, n: { type: 'integer' } };
    const session = await stack.api.session({
      tools: [customTool('tag', { input_schema: { type: 'object', properties } })],
    });
    const events = await session.say(
      stack.model.script(call('tag', { ids: Array(5000).fill('a'), n: 'rm' })),
    );
    assert.match(textOf(ofType(events, 'agent.tool_result')[0]), /not valid: n /);
  });

  for (const policy of ['always_ask', 'auto']) {
    test(`under ${policy}, a call runs only once it is allowed`, async () => {
      const session = await stack.api.session({ tools: [toolset(policy)] });
      const events = await session.say(stack.model.script(bash('touch ran')));
      const [use] = ofType(events, 'agent.tool_use');
      assert.deepEqual([use.evaluated_permission, use.evaluation.type], ['ask', policy]);
      assert.deepEqual(events.at(-1).stop_reason, { type: 'requires_action', event_ids: [use.id] });
      assert.ok(!hasFile(session, 'ran'));

      await session.send(confirm(use.id, 'allow'));
      const after = (await session.settled()).slice(events.length);
      assert.deepEqual(types(after).slice(0, 4), [
        'user.tool_confirmation',
        'session.status_running',
        'session.thread_status_running',
        'agent.tool_result',
      ]);
      assert.ok(hasFile(session, 'ran'));
    });
  }

  test('a denied call never runs, and the model is told why', async () => {
    const session = await stack.api.session({ tools: [toolset('always_ask')] });
    const [id] = waitingFor(await session.say(stack.model.script(bash('touch ran'))));
    await session.send(confirm(id, 'deny', { deny_message: 'Not today.' }));
    await session.settled();
    await session.send(confirm(id, 'allow'));
    assert.equal(ofType(await session.settled(), 'user.tool_confirmation').length, 1);
    assert.equal(
      stack.model.requests.at(-1).history.at(-1).text,
      'Error: The user denied this call. Not today.',
    );
    assert.ok(!hasFile(session, 'ran'));
  });

  test('a tool that is disabled or never allowed is not offered, and not run if called', async () => {
    const agents = [
      [toolset('always_allow', [{ name: 'bash', enabled: false }])],
      [toolset('always_allow', [{ name: 'bash', permission_policy: { type: 'never_allow' } }])],
      [toolset('never_allow')],
      [],
    ];
    for (const tools of agents) {
      const session = await stack.api.session({ tools });
      const events = await session.say(stack.model.script(bash('touch ran')));
      assert.equal(ofType(events, 'agent.tool_use')[0].evaluated_permission, 'deny');
      assert.equal(ofType(events, 'agent.tool_result')[0].is_error, true);
      assert.ok(!stack.model.requests.at(-1).tools.includes('bash') && !hasFile(session, 'ran'));
    }
    // The official types have no never_allow, and it is all that they find wrong here.
    assert.ok(stack.api.problems.splice(0).every((problem) => problem.includes('never_allow')));
  });

  test('a turn with several open calls lists the rest after each answer, and keeps their order', async () => {
    const tools = [
      toolset('always_allow', [{ name: 'write', permission_policy: { type: 'always_ask' } }]),
      LOOKUP,
    ];
    const session = await stack.api.session({ tools });
    const calls = [
      call('lookup', {}),
      call('write', { file_path: 'f', content: 'written' }),
      bash('cat f'),
    ].flatMap((step) => step.calls);
    const [lookup, write] = waitingFor(await session.say(stack.model.script({ calls })));

    await session.send(confirm(write, 'allow'), userMessage('Meanwhile'));
    assert.deepEqual(waitingFor(await session.events()), [lookup]);
    await session.send(answer(lookup, 'found'), answer(lookup, 'again'));
    const events = await session.settled();
    assert.deepEqual(ofType(events, 'user.custom_tool_result').map(textOf), ['found']);
    assert.deepEqual(
      stack.model.requests
        .at(-1)
        .history.slice(2)
        .map(({ text }) => text),
      ['found', 'wrote 7 bytes to f', 'written', 'Meanwhile'],
    );
  });

  test('a client cannot answer for a built-in tool, or ahead of a confirmation', async () => {
    const session = await stack.api.session({
      tools: [toolset('always_ask'), { ...LOOKUP, permission_policy: { type: 'always_ask' } }],
    });
    const [builtin, custom] = waitingFor(
      await session.say(
        stack.model.script({ calls: [...bash('true').calls, ...call('lookup', {}).calls] }),
      ),
    );
    const send = (pattern, event) =>
      stack.api.refused(400, pattern, 'POST', `${session.path}/events`, { events: [event] });
    await send(/not the id of such a call/, answer(builtin, 'forged'));
    await send(/needs a confirmation first/, answer(custom, 'early'));
    await send(/deny_message/, confirm(custom, 'allow', { deny_message: 'no' }));
    await session.send(confirm(builtin, 'deny'), confirm(custom, 'allow'));
    assert.deepEqual(waitingFor(await session.events()), [custom]);
  });
});

describe('arguments', () => {
  const stack = sharedStack();
  const input_schema = {
    type: 'object',
    properties: { count: { type: 'integer', maximum: 9 } },
    required: ['count'],
  };
  const COUNT = customTool('count', { input_schema, permission_policy: { type: 'always_ask' } });
  const refusedSend = (session, pattern, event) =>
    stack.api.refused(400, pattern, 'POST', `${session.path}/events`, { events: [event] });

  test('arguments that break the schema reach neither an approver nor the client', async () => {
    const session = await stack.api.session({ tools: [toolset('always_ask'), COUNT] });
    const results = await stack.tools(
      session,
      call('count', { count: 10 }),
      call('count', {}),
      call('bash', { command: 5 }),
    );
    assert.deepEqual(
      results.map(({ text }) =>
        text.replace('The call was not run. The arguments are not valid: ', ''),
      ),
      [
        'count breaks its maximum of 9.',
        'The input lacks the required member count.',
        'command must be a string.',
      ],
    );
  });

  test('an approver can edit the arguments, and the log and the model get both', async () => {
    const session = await stack.api.session({ tools: [toolset('always_ask')] });
    const [id] = waitingFor(await session.say(stack.model.script(bash('echo model'))));
    await refusedSend(
      session,
      /^events.0.input.command must be a string/,
      confirm(id, 'allow', { input: { command: 1 } }),
    );
    await refusedSend(
      session,
      /input cannot go with the result deny/,
      confirm(id, 'deny', { input: {} }),
    );
    await session.send(confirm(id, 'allow', { input: { command: 'echo person' } }));

    const events = await session.settled();
    assert.deepEqual(
      events.filter((event) => event.input).map((event) => event.input.command),
      ['echo model', 'echo person'],
    );
    assert.equal(textOf(ofType(events, 'agent.tool_result')[0]), 'person\n');
    assert.equal(
      stack.model.requests.at(-1).history.at(-1).text,
      'The user changed the arguments to {"command":"echo person"}\n\nperson\n',
    );
  });

  test("an edit to a custom tool's call reaches the client as a new call", async () => {
    const session = await stack.api.session({ tools: [COUNT] });
    const [id] = waitingFor(await session.say(stack.model.script(call('count', { count: 1 }))));
    await refusedSend(
      session,
      /^events.0.input.count breaks/,
      confirm(id, 'allow', { input: { count: 11 } }),
    );
    await session.send(confirm(id, 'allow', { input: { count: 2 } }));
    await session.send(confirm(id, 'allow'));

    const events = await session.events();
    const second = ofType(events, 'agent.custom_tool_use')[1];
    assert.deepEqual(
      ofType(events, 'user.tool_confirmation').map((event) => event.result),
      ['deny'],
    );
    assert.deepEqual(
      [second.replaces, second.input, waitingFor(events)],
      [id, { count: 2 }, [second.id]],
    );
    await session.send(answer(second.id, 'two'));
    await session.settled();
    assert.match(stack.model.requests.at(-1).history.at(-1).text, /"count":2}\n\ntwo$/);
  });
});

test('what waits is listed in one place, holds no thread, and survives a restart', async (t) => {
  const { api, model, server } = await ownStack(t);
  const { id: agent } = await api.agent({ tools: [toolset('always_ask'), LOOKUP] });
  const sessions = [];
  for (let i = 0; i < 40; i++) {
    sessions.push(new Session(api, (await api.post('/v1/sessions', { agent })).id));
    await sessions[i].say(model.script(i % 2 ? call('lookup', { i }) : bash(`echo ${i}`)));
  }
  await server.restart();
  assert.ok(Number(statusOf(server.processes('ma-runner')[0].pid, 'Threads')) < 10);

  const { data } = await api.get('/v1/x/pending?limit=100');
  assert.deepEqual(
    data.map((item) => item.session_id),
    sessions.map((session) => session.id),
  );
  assert.deepEqual(
    data.slice(0, 2).map(({ awaits, name, input }) => [awaits, name, input]),
    [
      ['user.tool_confirmation', 'bash', { command: 'echo 0' }],
      ['user.custom_tool_result', 'lookup', { i: 1 }],
    ],
  );
  await sessions[0].send(confirm(data[0].id, 'allow'));
  await sessions[1].send(answer(data[1].id, 'found'));
  await api.post(`${sessions[2].path}/archive`);
  await api.json('DELETE', sessions[3].path);
  assert.equal(textOf(ofType(await sessions[0].settled(), 'agent.tool_result')[0]), '0\n');
  assert.equal((await api.get('/v1/x/pending')).first_id, data[4].id);
  assert.equal((await api.get(`/v1/x/pending?session_id=${sessions[9].id}`)).last_id, data[9].id);
});

test("the SDK's tool runner answers custom tools across a restart of the server", async (t) => {
  const { api, model, server } = await ownStack(t, { crashes: true });
  const session = await api.session({ tools: [LOOKUP] });
  const ran = [];
  const restarted = gate();
  const lookup = betaTool({
    name: 'lookup',
    description: 'Looks up.',
    inputSchema: { type: 'object', properties: { n: { type: 'number' } } },
    async run({ n }) {
      ran.push(n);
      if (n === 2) await restarted;
      return `found ${n}`;
    },
  });
  const stop = new AbortController();
  const runner = api.sdk.beta.sessions.events.toolRunner(session.id, {
    tools: [lookup],
    signal: stop.signal,
  });
  const finished = (async () => {
    for await (const dispatched of runner) assert.equal(dispatched.isError, false);
  })();

  await session.send(
    userMessage(model.script(...[1, 2, 3].map((n) => call('lookup', { n })), 'All found.')),
  );
  await until(() => ran.includes(2));
  await server.restart('SIGKILL');
  restarted.open();
  await until(async () => (await session.events()).at(-1).stop_reason?.type === 'end_turn');
  stop.abort();
  await finished;
  assert.deepEqual(ran, [1, 2, 3]);
  assert.deepEqual(
    model.requests
      .at(-1)
      .history.filter(({ role }) => role === 'tool')
      .map(({ text }) => text),
    ['found 1', 'found 2', 'found 3'],
  );
});
