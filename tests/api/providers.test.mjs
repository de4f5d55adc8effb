// The ways in which real providers' streams depart from their documentation. Each test ends by
// showing that nothing was stored that would fail later requests.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  answer,
  customTool,
  errorsOf,
  ofType,
  textOf,
  toolset,
  waitingFor,
} from '../support/api.mjs';
import { bash, call, chunk, DONE } from '../support/model.mjs';
import { PROVIDERS, sharedStack } from '../support/stack.mjs';

const echo = (text) => JSON.stringify({ command: `echo ${text}` });
const delta = (fields, name, text) =>
  chunk({ tool_calls: [{ ...fields, function: { name, arguments: text } }] });
const calling = (...frames) => ({ frames: [...frames, chunk({}, 'tool_calls'), DONE] });
const resultsOf = (events) => ofType(events, 'agent.tool_result').map(textOf);

/** Runs one turn of these steps in a new session, checks that it stays usable, and returns the events. */
async function turn(stack, ...steps) {
  const session = await stack.api.session();
  const events = await session.say(stack.model.script(...steps));
  await stack.assertUsable(session);
  return events;
}

describe('chat completions', () => {
  const stack = sharedStack();
  const assistant = () =>
    stack.model.requests.at(-1).body.messages.find((message) => message.tool_calls);

  test('calls without an index, or all with index 0, are told apart by id', async () => {
    for (const index of [undefined, 0]) {
      const step = calling(
        delta({ index, id: 'a' }, 'bash', echo(1)),
        delta({ index, id: 'b' }, 'bash', echo(2).slice(0, 5)),
        delta({ index }, undefined, echo(2).slice(5)),
      );
      assert.deepEqual(resultsOf(await turn(stack, step)), ['1\n', '2\n']);
    }
  });

  test('the deltas of calls may interleave, and repeat their ids', async () => {
    const parts = [0, 1].flatMap((half) =>
      [0, 1].map((index) =>
        delta(
          { index, id: `c${index}` },
          'bash',
          half ? echo(index).slice(5) : echo(index).slice(0, 5),
        ),
      ),
    );
    assert.deepEqual(resultsOf(await turn(stack, calling(...parts))), ['0\n', '1\n']);
  });

  test('a blank or null id or name counts as absent', async () => {
    for (const blank of ['', null]) {
      const first = calling(
        delta({ index: 0, id: 'a' }, 'bash', ''),
        delta({ index: 0, id: blank }, blank, echo(1)),
      );
      const second = calling(
        delta({ index: 0, id: blank }, blank, ''),
        delta({ index: 0, id: 'b' }, 'bash', echo(2)),
      );
      assert.deepEqual(resultsOf(await turn(stack, first, second)), ['1\n', '2\n']);
    }
  });

  test('calls whose ids are reused, unfit or missing each get their own result', async () => {
    const steps = ['list_dir:0', 'list_dir:0', 'same', 'same', undefined].map((id, i) =>
      calling(delta({ index: 0, id }, 'bash', echo(i))),
    );
    assert.deepEqual(resultsOf(await turn(stack, ...steps)), ['0\n', '1\n', '2\n', '3\n', '4\n']);
  });

  test('arguments that were cut off are not run, and go back as valid JSON', async () => {
    for (const reason of ['length', 'tool_calls']) {
      const frames = [
        delta({ index: 0, id: 'a' }, 'write', '{"file_path":"a","content":"he'),
        chunk({}, reason),
        DONE,
      ];
      const [refusal, listing] = resultsOf(await turn(stack, { frames }, bash('ls')));
      assert.match(refusal, /not run.*cut off/);
      assert.equal(listing, '(no output)');
    }
  });

  test('reasoning_content goes back unchanged, also after a restart', async () => {
    await turn(stack, { thinking: ' Let me see.\n', ...bash('true') });
    assert.equal(assistant().reasoning_content, ' Let me see.\n');
  });

  test('reasoning_details go back whole, although they came in pieces', async () => {
    const text = { type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0 };
    const sealed = { type: 'reasoning.encrypted', data: 'SIG2', index: 0 };
    const pieces = [
      { ...text, text: 'One\n' },
      { ...text, text: 'two' },
      { ...text, signature: 'SIG1' },
      sealed,
    ];
    const frames = pieces.map((piece) =>
      chunk({ reasoning: piece.text, reasoning_details: [piece] }),
    );
    await turn(stack, calling(...frames, delta({ id: 'a' }, 'bash', echo(1))));
    assert.deepEqual(
      [assistant().reasoning_details, assistant().reasoning_content],
      [[{ ...text, text: 'One\ntwo', signature: 'SIG1' }, sealed], undefined],
    );
  });

  test('a call runs even if the reply says stop, and its thought signature goes back', async () => {
    const extra_content = { google: { thought_signature: 'c2ln' } };
    const frames = [
      delta({ id: 'a' }, 'bash', echo(1)),
      chunk({ tool_calls: [{ extra_content }] }),
      chunk({}, 'stop'),
      DONE,
    ];
    const events = await turn(stack, { frames });
    assert.deepEqual(
      [resultsOf(events), assistant().tool_calls[0].extra_content],
      [['1\n'], extra_content],
    );
    assert.doesNotMatch(JSON.stringify(events), /c2ln/);
  });

  test('chunks without choices and comments are passed over, and missing usage is marked', async () => {
    const start = [
      { choices: [], prompt_filter_results: [] },
      ': OPENROUTER PROCESSING\n\n',
      chunk({ content: 'Hi' }),
      ': again\n\n',
      chunk({ content: [{ type: 'text', text: '!' }] }, 'stop'),
    ];
    const usage = {
      prompt_tokens: 30,
      completion_tokens: 2,
      prompt_tokens_details: { cached_tokens: 20 },
    };
    const events = await turn(stack, { frames: [...start, { choices: [], usage }, DONE] });
    const [end] = ofType(events, 'span.model_request_end');
    assert.equal(textOf(ofType(events, 'agent.message')[0]), 'Hi!');
    assert.deepEqual(
      [end.model_usage, end.usage_unavailable],
      [
        {
          input_tokens: 10,
          output_tokens: 2,
          cache_read_input_tokens: 20,
          cache_creation_input_tokens: 0,
        },
        undefined,
      ],
    );
    assert.equal(
      ofType(await turn(stack, { frames: [...start, DONE] }), 'span.model_request_end')[0]
        .usage_unavailable,
      true,
    );
  });

  test('an error inside a stream fails the attempt, and its text is not kept', async () => {
    for (const [last, expected] of [
      [
        { error: { code: 502, message: 'upstream broke' }, choices: [] },
        'model_request_failed_error retrying',
      ],
      [chunk({}, 'error'), 'model_request_failed_error retrying'],
      [
        { error: { code: 'rate_limit_exceeded', message: 'upstream broke' } },
        'model_rate_limited_error retrying',
      ],
      [
        { error: { type: 'invalid_request_error', message: 'upstream broke' } },
        'model_request_failed_error exhausted',
      ],
    ]) {
      const events = await turn(stack, { frames: [chunk({ content: 'Partial' }), last, DONE] });
      assert.deepEqual(errorsOf(events), [expected]);
      assert.equal(
        ofType(events, 'session.error')[0].error.message.includes('upstream broke'),
        Boolean(last.error),
      );
      assert.doesNotMatch(
        JSON.stringify([ofType(events, 'agent.message'), stack.model.requests.at(-1).body]),
        /Partial/,
      );
    }
  });

  test('an error that comes as a 200 with a JSON body is shown', async () => {
    const events = await turn(stack, {
      status: 200,
      body: { error: { code: 401, message: 'No entry' } },
    });
    assert.match(ofType(events, 'session.error')[0].error.message, /No entry/);
  });

  test('a stream that ends early is retried and runs nothing, but [DONE] alone is an end', async () => {
    const events = await turn(
      stack,
      { frames: [delta({ index: 0, id: 'a' }, 'bash', echo('lost'))] },
      { frames: [delta({ index: 0, id: 'b' }, 'bash', echo('kept')), DONE] },
    );
    assert.deepEqual(
      [errorsOf(events), resultsOf(events)],
      [['model_request_failed_error retrying'], ['kept\n']],
    );
  });

  test('a reply is taken although its connection stays open', async () => {
    const events = await turn(
      stack,
      (request, response) =>
        void response.write(`data: ${JSON.stringify(chunk({ content: 'Hi' }))}\n\n${DONE}`),
    );
    assert.deepEqual([errorsOf(events), ofType(events, 'agent.message').map(textOf)], [[], ['Hi']]);
  });

  test('a lone surrogate in arguments becomes U+FFFD', async () => {
    const events = await turn(
      stack,
      calling(delta({ index: 0, id: 'a' }, 'bash', '{"command":"echo a\\ud83db"}')),
    );
    assert.deepEqual(resultsOf(events), ['a\ufffdb\n']);
    assert.doesNotMatch(JSON.stringify(stack.model.requests.at(-1).body), /ud83d/);
  });
});

describe('messages', () => {
  const stack = sharedStack({ provider: 'anthropic' });
  const start = (index, content_block) => ({ type: 'content_block_start', index, content_block });
  const extend = (index, fields) => ({ type: 'content_block_delta', index, delta: fields });
  const END = [
    { type: 'message_delta', delta: { stop_reason: 'tool_use' } },
    { type: 'message_stop' },
  ];

  test('signed thinking goes back block for block, and stays out of events', async () => {
    const blocks = [
      { type: 'thinking', thinking: ' One \n', signature: 'SIG1' },
      { type: 'thinking', thinking: '', signature: 'SIG2' },
      { type: 'text', text: 'So.' },
      { type: 'redacted_thinking', data: 'SIG3' },
      { type: 'tool_use', id: 'toolu_1', name: 'bash', input: { command: 'true' } },
    ];
    const frames = [
      ...[0, 1].flatMap((i) => [
        start(i, { type: 'thinking', thinking: '' }),
        extend(i, { thinking: blocks[i].thinking }),
        extend(i, { signature: blocks[i].signature }),
      ]),
      ...[start(2, { type: 'text', text: '' }), extend(2, { text: 'So.' }), start(3, blocks[3])],
      ...[
        start(4, { ...blocks[4], input: {} }),
        extend(4, { partial_json: '{"command":"true"}' }),
        ...END,
      ],
    ];
    const events = await turn(stack, { frames });
    assert.deepEqual(stack.model.requests.at(-1).body.messages[1].content, blocks);
    assert.doesNotMatch(JSON.stringify(events), /SIG\d| One/);
  });

  test('thinking that the provider no longer accepts is left out from then on', async () => {
    const refusal = {
      status: 400,
      body: { error: { message: 'messages.1.content.0: Invalid `signature` in `thinking` block' } },
    };
    const events = await turn(stack, { thinking: 'Hm.', ...bash('true') }, refusal);
    assert.equal(events.at(-1).stop_reason.type, 'end_turn');
    assert.doesNotMatch(JSON.stringify(stack.model.requests.at(-1).body), /signature/);
  });

  test('an overloaded_error event is retried', async () => {
    const frames = [
      start(0, { type: 'text', text: 'Partial' }),
      { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } },
    ];
    assert.deepEqual(errorsOf(await turn(stack, { frames })), ['model_overloaded_error retrying']);
  });

  test('each request marks its end and the last for the cache, and otherwise only appends', async () => {
    const before = stack.model.requests.length;
    await turn(stack, bash('echo 1'), { text: 'More.', ...bash('echo 2') });
    const bodies = stack.model.requests.slice(before).map(({ body }) => body);
    const unmarked = (value) =>
      JSON.stringify(value, (key, member) => (key === 'cache_control' ? undefined : member));
    const marks = ({ messages }) =>
      messages.flatMap(({ content }, i) => (content.at(-1).cache_control ? [i] : []));
    assert.deepEqual(bodies.map(marks), [[0], [0, 2], [2, 4], [4, 6], [6, 8]]);
    for (const [i, body] of bodies.entries()) {
      assert.ok(body.system[0].cache_control);
      assert.ok(!i || unmarked(body).startsWith(unmarked(bodies[i - 1]).slice(0, -2)));
    }
  });
});

const added = (item) => ({ type: 'response.output_item.added', item });
const done = (item) => ({ type: 'response.output_item.done', item });
const completed = (usage) => ({ type: 'response.completed', response: { usage } });

describe('responses', () => {
  const stack = sharedStack({ provider: 'xai' });
  const input = () => stack.model.requests.at(-1).body.input;

  test('encrypted reasoning and the phase of a message go back, and stay out of events', async () => {
    const events = await turn(stack, { thinking: 'Hm.', text: 'So.', ...bash('true') });
    assert.deepEqual(stack.model.requests.at(-1).body.include, ['reasoning.encrypted_content']);
    assert.deepEqual(input().slice(1, 3), [
      {
        type: 'reasoning',
        id: 'rs_1',
        summary: [{ type: 'summary_text', text: 'Hm.' }],
        encrypted_content: 'sealed:Hm.',
      },
      { type: 'message', role: 'assistant', content: 'So.', phase: 'commentary' },
    ]);
    assert.doesNotMatch(JSON.stringify(events), /Hm\./);
  });

  test('reasoning that is only an id, or that nothing follows, does not go back', async () => {
    const bare = { type: 'reasoning', id: 'rs_1', summary: [] };
    const message = { type: 'message', content: [{ type: 'output_text', text: 'Whole.' }] };
    const items = [bare, message, { ...bare, encrypted_content: 'sealed' }];
    const events = await turn(stack, {
      frames: [...items.flatMap((item) => [added(item), done(item)]), completed()],
    });
    assert.deepEqual(ofType(events, 'agent.message').map(textOf), ['Whole.']);
    assert.deepEqual(ofType(input(), 'reasoning'), []);
  });

  test('calls that are not numbered, and are all closed at the end, are told apart', async () => {
    const items = [0, 1].map((i) => ({
      type: 'function_call',
      call_id: `c${i}`,
      name: 'bash',
      arguments: echo(i),
    }));
    const starts = items.flatMap((item) => [
      added({ ...item, arguments: '' }),
      { type: 'response.function_call_arguments.delta', delta: item.arguments },
    ]);
    const events = await turn(stack, { frames: [...starts, ...items.map(done), completed()] });
    assert.deepEqual(resultsOf(events), ['0\n', '1\n']);
  });

  test('a failed result says that it is one', async () => {
    await turn(stack, call('read', { file_path: 'absent' }));
    assert.match(ofType(input(), 'function_call_output')[0].output, /^Error: /);
  });

  test('a refusal is shown, and ends the turn as one', async () => {
    const events = await turn(stack, {
      frames: [{ type: 'response.refusal.delta', delta: 'No.' }, completed()],
    });
    assert.deepEqual(
      [ofType(events, 'agent.message').map(textOf), events.at(-1).stop_reason.type],
      [['No.'], 'refusal'],
    );
  });

  test('a stream that fails or ends early is retried, and its text is not kept', async () => {
    for (const [last, expected] of [
      [
        { type: 'response.failed', response: { error: { code: 'server_error', message: 'Oh' } } },
        'model_request_failed_error retrying',
      ],
      [
        { type: 'error', code: 'rate_limit_exceeded', message: 'Oh' },
        'model_rate_limited_error retrying',
      ],
      [{ type: 'response.in_progress' }, 'model_request_failed_error retrying'],
    ]) {
      const events = await turn(stack, {
        frames: [{ type: 'response.output_text.delta', delta: 'Partial' }, last],
      });
      assert.deepEqual(errorsOf(events), [expected]);
      assert.doesNotMatch(JSON.stringify(input()), /Partial/);
    }
  });

  test('cached tokens are counted apart from other input', async () => {
    const more = { input_tokens_details: { cached_tokens: 20, cache_write_tokens: 7 } };
    const events = await turn(stack, { text: 'Hi', usage: { input: 30, output: 2, more } });
    assert.deepEqual(ofType(events, 'span.model_request_end')[0].model_usage, {
      input_tokens: 3,
      output_tokens: 2,
      cache_read_input_tokens: 20,
      cache_creation_input_tokens: 7,
    });
  });
});

const DIALECTS = {
  openai_compatible: {
    bareCall: calling(delta({ index: 0, id: 'a' }, 'now', '')),
    refused: 'content_filter',
    cutOff: 'length',
  },
  anthropic: {
    bareCall: {
      frames: [
        {
          type: 'content_block_start',
          index: 0,
          content_block: { type: 'tool_use', id: 'a', name: 'now', input: {} },
        },
        { type: 'message_stop' },
      ],
    },
    refused: 'refusal',
    cutOff: 'max_tokens',
  },
  xai: {
    bareCall: {
      frames: [
        done({ type: 'function_call', call_id: 'a', name: 'now', arguments: '' }),
        completed(),
      ],
    },
    refused: 'content_filter',
    cutOff: 'max_output_tokens',
  },
};

for (const provider of PROVIDERS) {
  describe(provider, () => {
    const stack = sharedStack({ provider });
    const { bareCall, refused, cutOff } = DIALECTS[provider];

    test(`a call without arguments has {} over ${provider}`, async () => {
      const session = await stack.api.session({ tools: [customTool('now')] });
      const events = await session.say(stack.model.script(bareCall));
      assert.deepEqual(ofType(events, 'agent.custom_tool_use')[0].input, {});
      await session.send(answer(waitingFor(events)[0], []));
      await session.settled();
      await stack.assertUsable(session);
    });

    test(`tool names and schemas are ones that providers take over ${provider}`, async () => {
      const names = ['a', 'b'].map((last) => 'n'.repeat(64) + last);
      const tools = [
        toolset(),
        ...names.map((name) => customTool(name)),
        customTool('nulls', { input_schema: { type: 'object', properties: null, required: null } }),
      ];
      const session = await stack.api.session({ tools });
      const events = await session.say(
        stack.model.script((request) => call(request.tools.at(-2), {})),
      );
      const offered = stack.model.requests.at(-1).tools;
      assert.equal(new Set(offered).size, 9);
      assert.equal(ofType(events, 'agent.custom_tool_use')[0].name, names[1]);
      await session.send(answer(waitingFor(events)[0], 'ok'));
      await session.settled();
      await stack.assertUsable(session);
      assert.deepEqual(stack.model.requests.at(-1).tools, offered);

      for (const tool of [
        customTool('docs.create'),
        customTool('any', { input_schema: { anyOf: [{ type: 'object' }] } }),
      ]) {
        await stack.api.refused(400, /^tools.0/, 'POST', '/v1/agents', {
          name: 'a',
          model: 'm',
          tools: [tool],
        });
      }
    });

    test(`no empty or blank text is ever sent over ${provider}`, async () => {
      for (const steps of [
        [{}],
        [' \n'],
        [{ thinking: 'Only this.' }],
        [{ text: ' ', ...bash('true') }, {}],
        [bash("printf ' '")],
      ]) {
        const events = await turn(stack, ...steps);
        assert.ok(ofType(events, 'agent.message').every((message) => textOf(message).trim()));
      }
    });

    test(`the calls of a refused reply do not run over ${provider}`, async () => {
      const events = await turn(stack, {
        ...bash('echo ran'),
        stop: refused,
      });
      assert.match(resultsOf(events)[0], /not run/);
      assert.equal(events.at(-1).stop_reason.type, 'refusal');
    });

    test(`a reply that was cut off is kept, and does not look finished, over ${provider}`, async () => {
      const events = await turn(stack, {
        text: 'The answer is',
        stop: cutOff,
      });
      assert.deepEqual(ofType(events, 'agent.message').map(textOf), ['The answer is']);
      assert.match(ofType(events, 'session.error')[0].error.message, /cut off/);
    });
  });
}
