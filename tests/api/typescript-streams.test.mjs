// The TypeScript SDK's streams, over connections that break.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ofType, textOf, types } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { clientOf, collect, importInternal, sdk } from '../support/sdk.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';
import { seededRandom } from '../support/workload.mjs';

const { SseParser } = await importInternal('stream/sse.js');

const CHUNK = 'agent.message_chunk';
const deltas = (events, type = CHUNK) => ofType(events, type).reduce((a, b) => a + b.delta, '');

/** The stored events are the log after `seq`, and each message's chunks are its text, once. */
async function assertExact(events, session, seq = 0) {
  const log = (await session.events()).filter((event) => event.seq > seq);
  assert.deepEqual(
    events.filter((event) => event.seq),
    log,
  );
  for (const message of ofType(log, 'agent.message')) {
    const own = events.filter((event) => (event.message_id ?? event.id) === message.id);
    assert.equal(deltas(own), textOf(message));
    assert.deepEqual(
      types(own).filter((type) => type !== CHUNK),
      ['agent.message_stream_start', 'agent.message', 'agent.message_stream_end'],
    );
  }
}

async function* untilIdle(stream) {
  for await (const event of stream) {
    yield event;
    if (event.type === 'session.status_idle') return;
  }
}

/** A fetch whose first streams break, or just end, after some number of bytes. */
function cutting(stack, random, cuts) {
  return async (url, init) => {
    const response = await stack.api.fetch(url, init);
    if (response.headers.get('content-type') !== 'text/event-stream' || cuts-- <= 0)
      return response;
    let left = random(2500);
    function transform(bytes, controller) {
      controller.enqueue(bytes.subarray(0, left));
      if ((left -= bytes.length) > 0) return;
      if (random(2)) controller.terminate();
      else controller.error(new TypeError('terminated'));
    }
    return new Response(response.body.pipeThrough(new TransformStream({ transform })), response);
  };
}

/** Starts a chat and a tail, and resolves when both have the first half of the reply. */
async function halfway(stack, options, ...laterSteps) {
  const { sessions } = clientOf(stack);
  const session = await stack.api.session();
  const rest = gate();
  const prompt = stack.model.script({ text: ['First 😀 half, ', rest] }, ...laterSteps);
  const watch = (start) => {
    const seen = { events: [], states: [] };
    const stream = start({ ...options, onState: (state) => seen.states.push(state) });
    return Object.assign(seen, { done: collect(stream, seen.events) });
  };
  const tail = watch((more) => untilIdle(sessions.tail(session.id, { chunks: true, ...more })));
  await until(() => tail.states.includes('open'));
  const both = [tail, watch((more) => sessions.chat(session.id, prompt, more))];
  await until(() => both.every(({ events }) => deltas(events)));
  return { session, rest, both };
}

const reopened = (both) =>
  until(() => both.every(({ states }) => states.lastIndexOf('open') > states.indexOf('open')));

describe("the TypeScript SDK's streams", () => {
  const stack = sharedStack({ crashes: true });

  test('the parser gives the same events wherever the bytes are cut', () => {
    const random = seededRandom(1);
    const pick = (list) => list[random(list.length)];
    const several = (most, make) => Array.from({ length: random(most + 1) }, make);
    const line = () => several(6, () => pick([...'a :é€😀\u2028', 'data:'])).join('');
    for (let round = 0; round < 2000; round++) {
      const end = pick(['\n', '\r\n', '\r']);
      const events = several(4, () => [line(), ...several(2, line)]);
      const noise = () => pick(['', `: ping${end}`, `id: 1${end}`, `database: x${end}`]);
      const field = (text) => (/^ /.test(text) || random(2) ? 'data: ' : 'data:') + text + end;
      const frames = events.map((lines) => lines.map((text) => noise() + field(text)).join(''));
      const text = frames.map((frame) => frame + end + pick(['', `:${end}${end}`])).join('');
      const bytes = Buffer.from(`${pick(['', '\ufeff'])}${text}data: unfinished${end}`);
      const parser = new SseParser();
      const parsed = [];
      for (let at = 0; at < bytes.length;)
        parsed.push(...parser.push(bytes.subarray(at, (at += random(pick([3, 40]))))));
      assert.deepEqual(
        parsed,
        events.map((lines) => lines.join('\n')),
        JSON.stringify(text),
      );
    }
  });

  test('a turn reads the same wherever its connections are cut', async () => {
    const rounds = Array.from({ length: 12 }, async (_, seed) => {
      const { sessions } = clientOf(stack, { fetch: cutting(stack, seededRandom(seed + 1), 4) });
      const session = await stack.api.session();
      const prompt = stack.model.script(
        { thinking: 'Hm.', text: ['One é', '😀 two ', 'three.'], ...bash('echo out; sleep 0.2') },
        { text: ['Four ', 'five.'] },
      );
      const options = { lastEventId: 0, chunks: true, thinking: true, toolOutput: true };
      const streams = [
        sessions.chat(session.id, prompt, options),
        untilIdle(sessions.tail(session.id, options)),
      ];
      for (const events of await Promise.all(streams.map((stream) => collect(stream)))) {
        await assertExact(events, session);
        assert.equal(deltas(events), 'One é😀 two three.Four five.');
        assert.match(deltas(events, 'agent.tool_output'), /^(out\n)?$/);
        assert.ok(ofType(events, 'event_start').length <= 1);
      }
    });
    await Promise.all(rounds);
  });

  test('a reply goes on where it was when the relay is killed', async () => {
    const { session, rest, both } = await halfway(stack);
    process.kill(stack.server.processes('ma-relay')[0].pid, 'SIGKILL');
    await reopened(both);
    rest.open('second half.');
    for (const { done, states } of both) {
      await assertExact(await done, session);
      assert.equal(deltas(await done), 'First 😀 half, second half.');
      assert.deepEqual(states, ['connecting', 'open', 'reconnecting', 'open', 'closed']);
    }
  });

  test('a connection that goes silent is replaced', async () => {
    const { session, rest, both } = await halfway(stack, { idleTimeoutMs: 1000 });
    await reopened(both);
    rest.open('second half.');
    for (const { done } of both) await assertExact(await done, session);
  });

  test('a reply that a crash cuts short is ended, and the turn goes on', async (t) => {
    const own = await ownStack(t, { crashes: true });
    const { session, both } = await halfway(own, {}, 'Anew.');
    await own.server.restart('SIGKILL');
    for (const { done } of both) {
      const events = await done;
      await assertExact(events, session);
      assert.equal(deltas(events), 'First 😀 half, Anew.');
      assert.equal(ofType(events, 'agent.message_stream_end').length, 2);
      assert.equal(ofType(events, 'user.message').length, 1);
    }
  });

  test('a queued message is followed through a restart, to the end of its own turn', async (t) => {
    const own = await ownStack(t, { limits: { drain_seconds: 0 } });
    const { sessions } = clientOf(own);
    const session = await own.api.session();
    own.model.fallback = { text: ['Busy', gate()] };
    await sessions.sendMessage(session.id, 'First.');
    await until(() => own.model.requests.length);
    const events = [];
    const done = collect(sessions.chat(session.id, own.model.script('Yours.')), events);
    await until(() => events.length);
    own.model.fallback = 'done';
    await own.server.restart();
    await done;
    assert.equal(events[0].processed_at, null);
    assert.match(deltas(events), /^(done)?Yours.$/);
    assert.deepEqual(events.at(-1), (await session.settled()).at(-1));
    assert.equal(ofType(await session.events(), 'user.message').length, 2);
  });

  test('a tail that joins in mid-reply gets the text so far', async () => {
    const { session, rest, both } = await halfway(stack);
    const late = [];
    const done = collect(
      untilIdle(clientOf(stack).sessions.tail(session.id, { chunks: true })),
      late,
    );
    await until(() => deltas(late) === 'First 😀 half, ');
    rest.open('second half.');
    await Promise.all([done, ...both.map((one) => one.done)]);
    assert.equal(deltas(late), 'First 😀 half, second half.');
  });

  test('a tail from now misses nothing, though it breaks before its first event', async () => {
    const session = await stack.api.session();
    const { seq } = (await session.say('Before.')).at(-1);
    let broken = false;
    async function fetch(url, init) {
      if (broken || !url.includes('/stream')) return stack.api.fetch(url, init);
      broken = await session.say('Meanwhile.');
      throw new TypeError('fetch failed');
    }
    const tail = clientOf(stack, { fetch }).sessions.tail(session.id, { chunks: true });
    await assertExact(await collect(untilIdle(tail)), session, seq);
  });

  test('a tail ends with its session, and a 4xx is thrown', async () => {
    const { sessions } = clientOf(stack);
    const { id } = await stack.api.session();
    const following = collect(sessions.tail(id, { lastEventId: 0 }));
    await sessions.archive(id);
    const last = (await following).at(-1);
    assert.equal(last.type, 'session.status_terminated');
    for (const lastEventId of [undefined, last.id])
      assert.deepEqual(await collect(sessions.tail(id, { lastEventId })), []);
    await assert.rejects(collect(sessions.chat(id, 'Hello')), { code: 'session_archived' });
    await assert.rejects(collect(sessions.tail('sesn_none')), { status: 404 });
  });

  test('a signal ends a stream, whether it is open or waits to reconnect', async () => {
    const { id } = await stack.api.session();
    const down = () => Promise.reject(new TypeError('fetch failed'));
    for (const [when, options] of [['open'], ['reconnecting', { fetch: down }]]) {
      const controller = new AbortController();
      const onState = (state) => state === when && setImmediate(() => controller.abort());
      const tail = clientOf(stack, options).sessions.tail(id, {
        signal: controller.signal,
        onState,
      });
      await assert.rejects(collect(tail), { name: 'AbortError' });
    }
  });

  test('an outage is thrown if a chat never connects, or after reconnectForMs', async (t) => {
    const own = await ownStack(t);
    const { sessions } = clientOf(own);
    const { id } = await own.api.session();
    const opened = gate();
    const tail = collect(
      sessions.tail(id, {
        reconnectForMs: 300,
        onState: (state) => state === 'open' && opened.open(),
      }),
    );
    await opened;
    await Promise.all([own.server.stop(), assert.rejects(tail, sdk.ManagedAgentsConnectionError)]);
    await assert.rejects(collect(sessions.chat(id, 'Hello')), sdk.ManagedAgentsConnectionError);
  });

  test('a chat is not sent again once the server may have forgotten it', async (t) => {
    const { id } = await stack.api.session();
    const tomorrow = Date.now() + 24 * 60 * 60 * 1000;
    const fetch = t.mock.fn(() => {
      t.mock.method(Date, 'now', () => tomorrow);
      return Promise.reject(new TypeError('fetch failed'));
    });
    await assert.rejects(collect(clientOf(stack, { fetch }).sessions.chat(id, 'Hi')), /too old/);
    assert.equal(fetch.mock.callCount(), 1);
  });

  test('changes resume after a restart, with no gap or repeat', async (t) => {
    const own = await ownStack(t);
    const changes = clientOf(own).changes.stream();
    const create = async () => (await own.api.session()).id;
    const seen = [(await changes.next()).value];
    const readUpTo = async (id) => {
      while (seen.at(-1).id !== id) seen.push((await changes.next()).value);
    };
    await readUpTo(await create());
    await own.server.restart();
    await readUpTo(await create());
    await changes.return();
    assert.deepEqual(
      seen.map(({ type, seq }) => [type, seq - seen[0].seq]),
      seen.map((_, index) => [index ? 'change' : 'resync', index]),
    );
  });
});
