// The official SDK, with only baseURL changed.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import Anthropic from '@anthropic-ai/sdk';
import { ofType, textOf, types, userMessage } from '../support/api.mjs';
import { FIX, SET_UP } from '../support/coding-task.mjs';
import { problemsWith, problemsWithEvent } from '../support/schemas.mjs';
import { PROVIDERS, sharedStack } from '../support/stack.mjs';

async function runTurn({ beta }, sessionId, text, params) {
  const stream = await beta.sessions.events.stream(sessionId, params);
  await beta.sessions.events.send(sessionId, { events: [userMessage(text)] });
  const events = [];
  for await (const event of stream) {
    events.push(event);
    if (event.type === 'session.status_idle') break;
  }
  return events;
}

async function all(pages) {
  const items = [];
  for await (const item of pages) items.push(item);
  return items;
}

for (const provider of PROVIDERS) {
  describe(provider, () => {
    const stack = sharedStack({ provider });

    test(`the SDK runs a coding task to a passing test over ${provider}`, async () => {
      const { sdk } = stack.api;
      const agent = await sdk.beta.agents.create({
        name: 'Coder',
        model: 'claude-opus-5-6',
        system: 'Fix what is broken.',
        tools: [{ type: 'agent_toolset_20260401' }],
      });
      const environment = await sdk.beta.environments.create({
        name: 'plain',
        config: { type: 'cloud', networking: { type: 'unrestricted' } },
      });
      const { id } = await sdk.beta.sessions.create({
        agent: agent.id,
        environment_id: environment.id,
      });

      const first = await runTurn(sdk, id, stack.model.script(SET_UP));
      const second = await runTurn(sdk, id, stack.model.script(...FIX), {
        event_deltas: ['agent.message'],
      });

      const results = ofType(second, 'agent.tool_result');
      assert.deepEqual(
        results.map((result) => result.is_error),
        [false, true, false, false, false, false],
      );
      assert.match(textOf(results[1]), /FAIL: mean 2 4 9 gave 3/);
      assert.equal(textOf(results[2]), '/workspace/mean.sh:2:mean() {');
      assert.deepEqual(
        results.map((result) => result.tool_use_id),
        ofType(second, 'agent.tool_use').map((use) => use.id),
      );
      assert.equal(
        textOf(ofType(second, 'agent.message').at(-1)),
        'The test now says: PASS: mean 2 4 9 gave 5',
      );
      assert.equal(stack.model.requests.at(-1).body.model, 'claude-opus-5-6');
      assert.equal(stack.model.requests.at(-1).system, 'Fix what is broken.');

      const streamed = [...first, ...second].filter((event) => event.id);
      assert.deepEqual(await all(sdk.beta.sessions.events.list(id, { limit: 7 })), streamed);
      const { status, usage } = await sdk.beta.sessions.retrieve(id);
      assert.deepEqual([status, usage.input_tokens, usage.output_tokens], ['idle', 900, 90]);
      assert.ok(
        stack.api.checked > streamed.length,
        'every reply and event went through the schemas',
      );
    });

    test(`a turn's events come in the official order over ${provider}`, async () => {
      const session = await stack.api.session();
      const prompt = stack.model.script(
        {
          thinking: 'Hm.',
          text: 'Looking.',
          calls: [{ name: 'bash', input: { command: 'true' } }],
        },
        'Fine.',
      );
      const events = await runTurn(stack.api.sdk, session.id, prompt);
      assert.deepEqual(types(events), [
        ...['session.status_running', 'session.thread_status_running', 'user.message'],
        ...['span.model_request_start', 'agent.thinking', 'agent.message', 'agent.tool_use'],
        ...['span.model_request_end', 'agent.tool_result'],
        ...['span.model_request_start', 'agent.message', 'span.model_request_end'],
        ...['session.thread_status_idle', 'session.usage', 'session.status_idle'],
      ]);
      assert.deepEqual(
        events.map((event) => event.seq),
        events.map((_, i) => i + 1),
      );
      assert.equal(events[7].model_request_start_id, events[3].id);
      assert.deepEqual(events.at(-1).stop_reason, { type: 'end_turn' });
    });
  });
}

describe('the SDK', () => {
  const stack = sharedStack();

  test("the SDK reads the primary thread, whose log is the session's", async () => {
    const { threads } = stack.api.sdk.beta.sessions;
    const session = await stack.api.session();
    const [thread, ...others] = await all(threads.list(session.id));
    assert.deepEqual(
      [others, thread.parent_thread_id, thread.agent.id],
      [[], null, 'agent_assistant'],
    );

    const stream = await threads.events.stream(thread.id, { session_id: session.id });
    await session.say('Hello');
    for await (const event of stream) {
      if (event.type !== 'session.thread_status_idle') continue;
      assert.equal(event.session_thread_id, thread.id);
      break;
    }
    assert.deepEqual(
      await all(threads.events.list(thread.id, { session_id: session.id })),
      await session.events(),
    );
    assert.equal(
      (await threads.retrieve(thread.id, { session_id: session.id })).usage.output_tokens,
      10,
    );
    assert.deepEqual(await all(threads.list(session.id, { statuses: ['running'] })), []);
    await assert.rejects(
      threads.retrieve('sthr_none', { session_id: session.id }),
      Anthropic.NotFoundError,
    );
    await assert.rejects(
      threads.archive(thread.id, { session_id: session.id }),
      Anthropic.BadRequestError,
    );
  });

  test('the SDK gets its own exception classes and error names', async () => {
    const { beta } = stack.api.sdk;
    await assert.rejects(beta.agents.retrieve('agent_none'), (error) => {
      assert.ok(error instanceof Anthropic.NotFoundError);
      assert.equal(error.error.error.type, 'not_found_error');
      assert.equal(error.requestID, error.error.request_id);
      return true;
    });
    await assert.rejects(beta.environments.retrieve('env_none'), {
      errorCode: 'environment_not_found',
    });
    await assert.rejects(beta.agents.update('agent_assistant', { version: 7 }), (error) => {
      assert.ok(error instanceof Anthropic.ConflictError);
      assert.equal(error.headers.get('x-should-retry'), 'false');
      return true;
    });
  });

  test("the schemas refuse what the SDK's types would", async () => {
    const agent = await stack.api.get('/v1/agents/agent_assistant');
    assert.deepEqual(problemsWith('BetaManagedAgentsAgent', agent), []);
    for (const change of [
      { version: '1' },
      { archived_at: undefined },
      { model: 'text' },
      { extra: 1 },
    ]) {
      assert.equal(problemsWith('BetaManagedAgentsAgent', { ...agent, ...change }).length, 1);
    }
    assert.equal(
      problemsWithEvent({ type: 'session.status_idle', id: 'x', processed_at: 'now' }).length,
      1,
    );
  });
});
