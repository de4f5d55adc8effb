// Compaction, and images and PDFs.
import assert from 'node:assert/strict';
import { beforeEach, describe, test } from 'node:test';
import { answer, customTool, errorsOf, ofType, types, waitingFor } from '../support/api.mjs';
import { bash, call } from '../support/model.mjs';
import { ownStack, PROVIDERS, sharedStack } from '../support/stack.mjs';

const COMPACTED = 'agent.thread_context_compacted';
const refusal = (message, code) => ({ status: 400, body: { error: { message, code } } });
const tokensOf = ({ body }) => Math.ceil(JSON.stringify(body).length / 4);
const asksForSummary = ({ history }) => history[0].text.startsWith('<record>');
const printing = (bytes, label) => bash(`echo ${label}; head -c ${bytes} /dev/zero | tr '\\0' x`);

/** Makes the model one with a window, which takes `steps` in order whatever it is told. */
function limit(
  model,
  window,
  steps,
  { summary = 'The summary.', overflow = refusal('prompt is too long') } = {},
) {
  const seen = { refused: [], summaries: [] };
  model.intercept = (request) => {
    if (tokensOf(request) > window)
      return (seen.refused.push(JSON.stringify(request.body)), overflow);
    if (asksForSummary(request)) return (seen.summaries.push(request), summary);
    return {
      ...(steps.shift() ?? { text: 'done' }),
      usage: { input: tokensOf(request), output: 10 },
    };
  };
  return seen;
}

for (const provider of PROVIDERS) {
  describe(provider, () => {
    const stack = sharedStack({ provider, config: { context_window: 10_000 } });
    beforeEach(() => (stack.model.intercept = () => {}));

    test(`a long turn is compacted before it overflows, never inside a round, over ${provider}`, async () => {
      const session = await stack.api.session({ system: 'Own.' });
      await session.send({ type: 'system.message', content: [{ type: 'text', text: 'Added.' }] });
      // Rounds of many sizes, so that a cut by size alone would land in the middle of one.
      const rounds = Array.from({ length: 40 }, (_, i) => ({
        calls: [0, 1, 2].flatMap((j) => printing(((i * 7 + j * 3) % 11) * 200, `r${i}`).calls),
      }));
      const seen = limit(stack.model, 10_000, rounds);
      const events = await session.say('The task.');

      assert.deepEqual(
        [errorsOf(events), seen.refused, ofType(events, 'agent.tool_result').length],
        [[], [], 120],
      );
      assert.ok(
        seen.summaries.length >= 4 && seen.summaries.length === ofType(events, COMPACTED).length,
      );
      const at = types(events).indexOf(COMPACTED);
      assert.deepEqual(types(events.slice(at - 1, at + 2)), [
        'span.model_request_end',
        COMPACTED,
        'span.model_request_start',
      ]);
      assert.match(seen.summaries[0].history[0].text, /USER:\n\nThe task\..*Call to bash.*r0/s);
      assert.match(seen.summaries[1].history[0].text, /The summary\./);

      await stack.assertUsable(session);
      const { history, system } = stack.model.requests.at(-1);
      assert.match(history[0].text, /summary of it:\n\nThe summary\./);
      assert.ok(history.some(({ text }) => text.startsWith('r39')));
      assert.equal(system, 'Own.\n\nAdded.');
      assert.equal(ofType(await session.events(), 'agent.tool_result').length, 120);
    });

    test(`a round that alone exceeds the window is summarised from excerpts over ${provider}`, async () => {
      const session = await stack.api.session();
      const seen = limit(stack.model, 4000, [
        { calls: [1, 2, 3, 4].flatMap((i) => printing(100_000, `part${i}`).calls) },
      ]);
      assert.deepEqual(errorsOf(await session.say('The task.')), []);
      assert.match(seen.summaries[0].history[0].text, /The task.*part1.*left out.*part4/s);
      assert.equal(new Set(seen.refused).size, seen.refused.length, 'no request is sent twice');
      await stack.assertUsable(session);
    });
  });
}

test('an overflow in any wording brings compaction and one more try', async (t) => {
  const stack = await ownStack(t);
  for (const overflow of [
    refusal('prompt is too long: 9 tokens > 8 maximum'),
    refusal("This model's maximum context length is 8 tokens."),
    refusal('the request exceeds the available context size, try increasing it'),
    refusal('Your input exceeds the context window of this model.'),
    refusal('No.', 'context_length_exceeded'),
    { status: 413 },
  ]) {
    const session = await stack.api.session();
    const seen = limit(
      stack.model,
      8000,
      [1, 2, 3, 4, 5].map((i) => printing(7000, i)),
      { overflow },
    );
    const events = await session.say('The task.');
    assert.deepEqual(
      [errorsOf(events), seen.refused.length, ofType(events, COMPACTED).length],
      [[], 1, 1],
    );
    await stack.assertUsable(session);
  }
});

test('if it is the output that does not fit, less of that is asked for', async (t) => {
  const stack = await ownStack(t, { provider: 'anthropic' });
  stack.model.intercept = ({ body }) =>
    body.max_tokens > 8192
      ? refusal('input length and `max_tokens` exceed context limit')
      : undefined;
  const session = await stack.api.session();
  const events = await session.say('Hello');
  assert.deepEqual([errorsOf(events), ofType(events, COMPACTED)], [[], []]);
  assert.deepEqual(
    stack.model.requests.map(({ body }) => body.max_tokens),
    [32000, 16000, 8000],
  );
  await stack.assertUsable(session);
});

test('an output limit is also lowered when the refusal only gives its share', async (t) => {
  const stack = await ownStack(t, { provider: 'anthropic' });
  stack.model.intercept = ({ body }) =>
    body.max_tokens > 8192
      ? refusal(
          `maximum context length is 9000 (10 in the messages, ${body.max_tokens} in the completion)`,
        )
      : undefined;
  const events = await (await stack.api.session()).say('Hello');
  assert.deepEqual([errorsOf(events), stack.model.requests.length], [[], 3]);

  stack.model.intercept = () => refusal("Unsupported parameter: 'max_tokens'");
  const refused = await (await stack.api.session()).say('Hello');
  assert.deepEqual(
    [errorsOf(refused), stack.model.requests.length],
    [['model_request_failed_error exhausted'], 4],
  );
});

test('system messages can neither fill the window nor be cut short by a NUL', async (t) => {
  const stack = await ownStack(t, { config: { context_window: 20_000 } });
  const session = await stack.api.session();
  const seen = limit(stack.model, 20_000, []);
  for (const text of ['First\0 rule.', 'word '.repeat(25_000), 'Last rule.'])
    await session.send({ type: 'system.message', content: [{ type: 'text', text }] });
  assert.deepEqual([errorsOf(await session.say('Hello')), seen.refused], [[], []]);
  assert.match(stack.model.requests.at(-1).system, /First. rule\..*left out.*Last rule\.$/s);
});

test('a large system prompt does not cause a summary before every step', async (t) => {
  const stack = await ownStack(t, { config: { context_window: 20_000 } });
  const session = await stack.api.session({ system: 'word '.repeat(12_500) });
  const seen = limit(
    stack.model,
    20_000,
    Array.from({ length: 10 }, (_, i) => bash(`echo ${i}`)),
  );
  assert.deepEqual([errorsOf(await session.say('Go')), seen.summaries.length], [[], 0]);
});

test('a message that can never fit is reported once, and the next one works', async (t) => {
  const stack = await ownStack(t);
  const session = await stack.api.session();
  const seen = limit(stack.model, 8000, []);
  const events = await session.say('word '.repeat(20_000));
  assert.deepEqual(
    [errorsOf(events), seen.refused.length],
    [['compaction_limit_reached_error exhausted'], 1],
  );
  await stack.assertUsable(session);
});

test('when the model gives no summary, the turn says so and goes on with excerpts', async (t) => {
  const stack = await ownStack(t, { config: { context_window: 8000 } });
  const session = await stack.api.session();
  limit(stack.model, 8000, [printing(29_000, 'big')], { summary: {} });
  const events = await session.say('The task.');
  assert.deepEqual(
    [errorsOf(events), events.at(-1).stop_reason.type],
    [['compaction_limit_reached_error retrying'], 'end_turn'],
  );
  assert.match(stack.model.requests.at(-1).history[0].text, /The task\./);
  await stack.assertUsable(session);
});

const PNG = Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.alloc(40, 7)]).toString(
  'base64',
);
const PDF = Buffer.from('%PDF-1.4 and the rest of it').toString('base64');
const inline = (type, media_type, data) => ({ type, source: { type: 'base64', media_type, data } });
const IMAGE = inline('image', 'image/png', PNG);
const DOCUMENT = inline('document', 'application/pdf', PDF);

for (const provider of PROVIDERS) {
  describe(`media over ${provider}`, () => {
    const stack = sharedStack({ provider });
    const dataOf = (block) =>
      block.source?.data ??
      (block.image_url?.url ?? block.image_url ?? (block.file ?? block).file_data).replace(
        /^data:(image\/png|application\/pdf);base64,/,
        '',
      );
    const mediaSent = () =>
      stack.model.requests.at(-1).history.flatMap(({ media }) => media.map(dataOf));

    test(`images and PDFs in a message reach the model over ${provider}`, async () => {
      const session = await stack.api.session();
      await session.say([IMAGE, { type: 'text', text: 'What are these?' }, DOCUMENT]);
      await stack.assertUsable(session);
      assert.deepEqual(mediaSent(), [PNG, PDF]);
    });

    test(`read shows the model an image or a PDF over ${provider}`, async () => {
      const session = await stack.api.session();
      const make = bash(
        `base64 -d <<< ${PNG} > a.PNG; base64 -d <<< ${PDF} > b.pdf; echo text > c.png; cp a.PNG d.png; truncate -s 4M d.png`,
      );
      const calls = ['a.PNG', 'b.pdf', 'c.png', 'd.png'].flatMap(
        (file_path) => call('read', { file_path }).calls,
      );
      const blocks = ofType(
        await session.say(stack.model.script(make, { calls })),
        'agent.tool_result',
      ).map(({ content }) => content[0]);
      assert.deepEqual(blocks.slice(1, 4), [IMAGE, DOCUMENT, { type: 'text', text: 'text\n' }]);
      assert.match(blocks[4].text, /Shrink it/);
      assert.deepEqual(mediaSent(), [PNG, PDF]);
      await stack.assertUsable(session);
    });

    test(`a client's result may hold an image, and long text is capped, over ${provider}`, async () => {
      const session = await stack.api.session({ tools: [customTool('shot')] });
      const [id] = waitingFor(await session.say(stack.model.script(call('shot', {}))));
      await session.send(
        answer(id, [IMAGE, { type: 'text', text: `start ${'é'.repeat(100_000)} end` }]),
      );
      const [result] = ofType(await session.settled(), 'user.custom_tool_result');
      assert.equal(result.content[1].text.length, 100_010);
      assert.deepEqual(mediaSent(), [PNG]);
      assert.match(
        stack.model.requests.at(-1).history[2].text,
        /^start é+\n\[\d+ bytes are left out here.]\né+ end$/,
      );
    });

    test(`an image that the provider refuses is left out from then on over ${provider}`, async () => {
      const session = await stack.api.session();
      stack.model.intercept = ({ history }) =>
        history.some(({ media }) => media.length) ? refusal('Could not process image') : undefined;
      const events = await session.say([IMAGE]);
      assert.deepEqual(
        [errorsOf(events), events.at(-1).stop_reason.type],
        [['media_rejected_error retrying'], 'end_turn'],
      );
      stack.model.intercept = () => {};
      await stack.assertUsable(session);
      assert.deepEqual(mediaSent(), []);
    });
  });
}

test('media refused in unknown words is left out only if that helps', async (t) => {
  const stack = await ownStack(t);
  const session = await stack.api.session();
  const hasMedia = ({ history }) => history.some(({ media }) => media.length);
  stack.model.intercept = () => refusal('Something else is wrong.');
  assert.deepEqual(errorsOf(await session.say([IMAGE])), ['model_request_failed_error exhausted']);

  stack.model.intercept = (request) =>
    hasMedia(request) ? refusal('Unable to download the file.') : undefined;
  assert.deepEqual(errorsOf(await session.say('Again')), ['media_rejected_error retrying']);
  await stack.assertUsable(session);
  assert.deepEqual(stack.model.requests.map(hasMedia), [true, false, true, false, false, false]);
});

test('a document that overflows the window does not make the window seem small', async (t) => {
  const stack = await ownStack(t);
  const session = await stack.api.session();
  stack.model.intercept = ({ history }) =>
    history.some(({ media }) => media.length) ? refusal('prompt is too long') : undefined;
  assert.deepEqual(errorsOf(await session.say([DOCUMENT])), ['media_rejected_error retrying']);
  const events = await session.say(
    stack.model.script(printing(20_000, 'a'), printing(20_000, 'b')),
  );
  assert.deepEqual([errorsOf(events), ofType(events, COMPACTED)], [[], []]);
});

test('media that is not what it says is refused before it is stored', async (t) => {
  const { api } = await ownStack(t);
  const session = await api.session();
  for (const [block, pattern] of [
    [
      inline('image', 'image/jpeg', PNG),
      /^content.0.source.media_type is image\/jpeg, but the data is image\/png/,
    ],
    [inline('image', 'image/png', `data:image/png;base64,${PNG}`), /data must be base64/],
    [inline('image', 'image/png', PNG + 'A'.repeat(6 << 20)), /at most 5 MiB/],
    [{ type: 'image', source: { type: 'url', url: 'file:///a.png' } }, /url must start with https/],
  ]) {
    await api.refused(400, pattern, 'POST', `${session.path}/messages`, { content: [block] });
  }
});
