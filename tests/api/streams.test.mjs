import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { describe, test } from 'node:test';
import { ofType, textOf, types, userMessage } from '../support/api.mjs';
import { sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const PREVIEWS = '?event_deltas[]=agent.message&event_deltas[]=agent.thinking';
const deltas = (events) =>
  ofType(events, 'event_delta')
    .map((event) => event.delta.content.text)
    .join('');
const chunks = (events) =>
  ofType(events, 'agent.message_chunk')
    .map((event) => event.delta)
    .join('');

describe('streams', () => {
  const stack = sharedStack();

  test('text reaches clients while the model is still writing, under its final id', async () => {
    const session = await stack.api.session();
    const [previewed, plain] = [await session.watch(PREVIEWS), await session.watch()];
    const rest = gate();
    const turn = await session.begin(
      stack.model.script({ thinking: 'Hm.', text: ['Hello, ', rest] }),
    );
    await until(() => deltas(previewed.events) === 'Hello, ' && chunks(turn.events) === 'Hello, ');
    const latecomer = await session.watch(PREVIEWS);
    rest.open('wörld 😀');
    await Promise.all([
      turn.done,
      ...[previewed, plain, latecomer].map((stream) => stream.next('session.status_idle')),
    ]);

    const [thinking, message] = ['agent.thinking', 'agent.message'].map(
      (type) => ofType(plain.events, type)[0],
    );
    assert.deepEqual(
      [deltas(previewed.events), chunks(turn.events)],
      Array(2).fill(textOf(message)),
    );
    assert.deepEqual(
      ofType(previewed.events, 'event_start').map(({ event }) => event),
      [
        { type: 'agent.thinking', id: thinking.id },
        { type: 'agent.message', id: message.id },
      ],
    );
    assert.equal(ofType(turn.events, 'agent.message_chunk')[0].message_id, message.id);
    assert.deepEqual(plain.events, await session.events());
    assert.ok(
      latecomer.events.every((event) => event.seq),
      'a reply that is under way gets no preview',
    );
    for (const stream of [previewed, plain, latecomer]) stream.close();
  });

  test('a long reply of wide characters adds up exactly', async () => {
    const text = Array.from({ length: 40 }, (_, i) => `${i}😀é`.repeat(5000));
    const events = await (await stack.api.session()).say(stack.model.script({ text }));
    assert.equal(chunks(events), text.join(''));
  });

  test('a stream replays nothing unless it is given a cursor', async () => {
    const session = await stack.api.session();
    await session.say('One');
    const history = await session.events();
    const streams = new Map([
      [await session.watch(), 9],
      [await session.watch('', { 'last-event-id': '0' }), 0],
      [await session.watch('', { 'last-event-id': '4' }), 4],
      [await session.watch(`?last_event_id=${history[5].id}`), 6],
      [await session.watch('', { 'last-event-id': '4200' }), 9],
    ]);
    await session.say('Two');
    const all = await session.events();
    for (const [stream, skipped] of streams) {
      await until(() => stream.events.at(-1)?.seq === all.length);
      assert.deepEqual(stream.events, all.slice(skipped));
      stream.close();
    }
    await stack.api.refused(
      400,
      /Last-Event-ID/,
      'GET',
      `${session.path}/events/stream?last_event_id=soon`,
    );
    await stack.api.refused(
      400,
      /event_deltas.0/,
      'GET',
      `${session.path}/events/stream?event_deltas=x`,
    );
  });

  test('a stream tells proxies not to buffer it', async () => {
    const stream = await (await stack.api.session()).watch();
    assert.deepEqual(
      ['x-accel-buffering', 'cache-control'].map((name) => stream.headers.get(name)),
      ['no', 'no-cache'],
    );
    stream.close();
  });

  test('a client that stops reading holds up nobody, and later misses nothing', async () => {
    const session = await stack.api.session();
    const [slow] = await once(
      http.get(`${stack.server.url}${session.path}/events/stream`),
      'response',
    );
    for (let i = 0; i < 12; i++) {
      await session.say(stack.model.script('x'.repeat(1 << 20)));
    }
    await stack.api.post(`${session.path}/archive`);
    const seqs = Buffer.concat(await slow.toArray())
      .toString()
      .match(/(?<=^id: )\d+/gm)
      .map(Number);
    assert.deepEqual(
      seqs,
      Array.from({ length: 12 * 9 + 2 }, (_, i) => i + 1),
    );
  });

  test('more open streams than pool processes block no request, and all get every event', async () => {
    const session = await stack.api.session();
    const streams = await Promise.all(Array.from({ length: 100 }, () => session.watch()));
    await session.send(userMessage('Hello'));
    const events = await session.settled();
    for (const stream of streams) {
      await stream.next('session.status_idle');
      assert.deepEqual(types(stream.events), types(events));
      stream.close();
    }
  });

  test('a turn goes on when the client that started it leaves', async () => {
    const session = await stack.api.session();
    const rest = gate();
    const turn = await session.begin(stack.model.script({ text: ['One ', rest] }));
    await turn.next('agent.message_chunk');
    turn.close();
    rest.open('two');
    assert.equal(textOf(ofType(await session.settled(), 'agent.message')[0]), 'One two');
  });
});
