import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { ofType, textOf, toolset, types, userMessage } from '../support/api.mjs';
import { bash, call } from '../support/model.mjs';
import { sharedStack } from '../support/stack.mjs';

const LOOKUP = {
  type: 'custom',
  name: 'lookup',
  description: 'Looks up.',
  input_schema: { type: 'object' },
};
const confirm = (tool_use_id, result, more) => ({
  type: 'user.tool_confirmation',
  tool_use_id,
  result,
  ...more,
});
const answer = (custom_tool_use_id, text) => ({
  type: 'user.custom_tool_result',
  custom_tool_use_id,
  content: [{ type: 'text', text }],
});
const waitingFor = (events) => events.at(-1).stop_reason.event_ids;

describe('policies', () => {
  const stack = sharedStack();
  const hasFile = (session, name) =>
    fs.existsSync(`${stack.server.state}/sandbox/${session.id}/workspace/${name}`);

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
      'The user denied this call. Not today.',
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
