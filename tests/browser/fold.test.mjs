// Seeded properties of the dashboard's pure parts. The logs are those of real, random sessions.
import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import {
  answer,
  confirm,
  customTool,
  ofType,
  textOf,
  toolset,
  userMessage,
} from '../support/api.mjs';
import { importFromDashboard } from '../support/dashboard-module.mjs';
import { bash, call } from '../support/model.mjs';
import { sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';
import { seededRandom } from '../support/workload.mjs';

const { Fold } = await importFromDashboard('pages/sessions/log/fold.ts');
const { diffLines } = await importFromDashboard('content/hunks.ts');

const below = seededRandom(Number(process.env.SEED ?? 1));
const random = () => below(1000) / 1000;
const pick = (items) => items[below(items.length)];

const ASK = { permission_policy: { type: 'always_ask' } };
const TOOLS = [
  toolset('always_allow', [
    { name: 'write', ...ASK },
    { name: 'grep', enabled: false },
  ]),
  customTool('open'),
  customTool('guarded', ASK),
];
const CALLS = [
  bash('echo héllo'),
  bash('false'),
  call('glob', { pattern: '*' }),
  call('grep', { pattern: 'x' }),
  call('read', { file_path: 'a' }),
  call('write', { file_path: 'a', content: 'b' }),
  call('open', {}),
  call('guarded', {}),
].flatMap(({ calls }) => calls);

function randomStep() {
  const calls = Array.from({ length: 1 + below(3) }, () => pick(CALLS));
  return pick([
    { thinking: 'hm', text: 'Thought ünd said.', calls },
    { calls },
    { calls },
    'The end.',
    pick([{ status: 401 }, { status: 503 }, 'The end.', 'The end.']),
  ]);
}

function randomAnswer({ id, awaits, input }) {
  if (random() < 0.2) return pick([userMessage('Meanwhile.'), { type: 'user.interrupt' }]);
  if (awaits === 'user.custom_tool_result') return answer(id, 'result');
  return pick([
    confirm(id, 'allow'),
    confirm(id, 'allow', { input }),
    confirm(id, 'deny', { deny_message: 'No.' }),
  ]);
}

function foldOf(frames) {
  const fold = new Fold();
  for (const frame of frames) fold.apply(frame);
  return fold;
}

function* inPieces(text) {
  for (let rest = text; rest;) {
    const piece = rest.slice(0, 1 + below(8));
    rest = rest.slice(piece.length);
    yield piece;
  }
}

/** What a stream may show of `event` before it comes. A request that fails leaves no event. */
function previewsOf(event) {
  const { id, type, tool_use_id } = event;
  const text = (whole) => [
    { type: 'agent.message_stream_start', message_id: id, seq: 0 },
    ...[...inPieces(whole)].map((delta) => ({
      type: 'agent.message_chunk',
      message_id: id,
      delta,
      seq: 0,
    })),
  ];
  if (type === 'agent.message') return text(textOf(event));
  if (type === 'span.model_request_end' && event.is_error) return text('Never finished');
  if (type === 'agent.thinking') return [{ type: 'event_start', event: { type, id } }];
  if (type !== 'agent.tool_result') return [];
  let offset = 0;
  return [...inPieces(textOf(event))].map((delta) => {
    const frame = { type: 'agent.tool_output', tool_use_id, offset, delta };
    offset += Buffer.byteLength(delta);
    return frame;
  });
}

describe('the fold of a session', () => {
  const stack = sharedStack();
  /** Each has the `stream` that was sent, the events that are `listed`, and its `waits`. */
  const logs = [];

  async function record() {
    const session = await stack.api.session({ tools: TOOLS });
    const stream = await session.watch();
    const waits = [];
    for (let move = 0; move < 25; move++) {
      const { data } = await stack.api.get(`/v1/x/pending?session_id=${session.id}`);
      waits.push({ seq: (await session.events()).at(-1)?.seq ?? 0, ids: data.map(({ id }) => id) });
      await session.send(data.length ? randomAnswer(pick(data)) : userMessage('Go on.'));
      // An interrupt leaves the session idle until the runner has taken it up.
      await until(async () => {
        const query = `session_id=${session.id}&statuses[]=queued&statuses[]=running`;
        return !(await stack.api.get(`/v1/x/runs?${query}`)).data.length;
      });
    }
    await stack.api.post(`${session.path}/archive`);
    return { stream: await stream.done, listed: await session.events(), waits };
  }

  before(async () => {
    stack.model.fallback = randomStep;
    for (let count = 0; count < 4; count++) logs.push(await record());
  });

  test('waits for the calls that the server waits for, and leaves nothing open at the end', () => {
    const states = new Set();
    for (const { stream, waits } of logs) {
      for (const { seq, ids } of waits) {
        const { rows } = foldOf(stream.slice(0, seq)).snapshot();
        const waiting = rows.filter(({ state }) => state === 'asking' || state === 'awaiting');
        assert.deepEqual(waiting.map(({ id }) => id).sort(), ids.sort());
        assert.ok(!rows.some(({ state }) => state === 'running'));
      }
      const { rows, spans } = foldOf(stream).snapshot();
      const calls = rows.filter(({ kind }) => kind === 'call');
      assert.equal(calls.length, stream.filter(({ type }) => type.endsWith('tool_use')).length);
      for (const { state } of calls) states.add(state);
      assert.equal(
        spans.filter(({ kind }) => kind === 'model').length,
        ofType(stream, 'span.model_request_start').length,
      );
      for (const span of spans) {
        const turn = spans.find(({ id }) => id === span.turnId);
        assert.ok(
          turn.start <= span.start && span.start <= span.end && span.end <= turn.end,
          JSON.stringify(span),
        );
      }
    }
    for (const state of ['done', 'failed', 'denied']) assert.ok(states.has(state), state);
  });

  test('is the same from the list of events as from the stream', () => {
    for (const { stream, listed } of logs) {
      const [streamed, read] = [stream, listed].map((events) => foldOf(events).snapshot());
      assert.deepEqual([read.rows, read.spans], [streamed.rows, streamed.spans]);
    }
  });

  test('is the same wherever its stream begins, breaks and resumes', () => {
    for (let round = 0; round < 200; round++) {
      const { stream } = pick(logs);
      const end = 1 + below(stream.length - 1);
      const start = below(end);
      const joinAt = start + below(end - start + 1);
      const unfinished = () => previewsOf(stream[end]);
      let fold = new Fold();
      const give = (frames) => frames.forEach((frame) => fold.apply(frame));

      for (let index = start; index <= end; index++) {
        const previews = previewsOf(stream[index]);
        if (random() < 0.2) {
          give(previews.slice(0, below(previews.length + 1)));
          give(stream.slice(Math.max(start, index - below(5)), index));
        }
        if (index === end || random() < 0.7) give(previewsOf(stream[index]));
        if (index === joinAt) fold = fold.withEarlier(stream.slice(0, start));
        if (index < end) give([stream[index]]);
      }
      assert.deepEqual(
        fold.snapshot(),
        foldOf([...stream.slice(0, end), ...unfinished()]).snapshot(),
      );
    }
  });
});

test('a diff accounts for every line of both texts, in order, and hides only equal ones', () => {
  for (let round = 0; round < 300; round++) {
    const size = round ? 60 : 3000; // too different to be searched
    const older = Array.from({ length: round ? below(size) : size }, () => `line ${below(size)}`);
    const chance = round ? random() * 0.3 : 1;
    const newer = older.flatMap((line) =>
      random() < chance ? pick([[], ['new'], [line, 'new']]) : line,
    );
    const [left, right] = [[], []];
    for (const { kind, count, ...at } of diffLines(older, newer)) {
      if (kind === 'added') right.push(newer[at.after]);
      else if (kind === 'removed') left.push(older[at.before]);
      else {
        const equal =
          kind === 'gap' ? older.slice(left.length, left.length + count) : [older[at.before]];
        left.push(...equal);
        right.push(...equal);
      }
    }
    assert.deepEqual([left, right], [older, newer]);
  }
});
