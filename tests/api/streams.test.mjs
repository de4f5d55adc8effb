import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { describe, test } from 'node:test';
import { ofType, textOf, types, userMessage } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { scratchDirectory } from '../support/paths.mjs';
import { statusOf } from '../support/processes.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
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
  const stack = sharedStack({ config: { context_window: 1e9 } });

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

describe('output', () => {
  const stack = sharedStack();
  const output = (events) =>
    ofType(events, 'agent.tool_output')
      .map((event) => event.delta)
      .join('');

  test('what a command prints reaches the clients that ask, while it runs', async () => {
    const session = await stack.api.session();
    const [asking, plain] = [await session.watch('?tool_output=true'), await session.watch()];
    const command = String.raw`printf 'one \xf0\x9f'; sleep 0.2; printf '\x98\x80' >&2; until [ -f go ]; do sleep 0.01; done`;
    const turn = await stack.api.stream('POST', `${session.path}/messages`, {
      content: stack.model.script(bash(command)),
      tool_output: true,
    });
    await until(() => output(asking.events) === 'one 😀' && output(turn.events) === 'one 😀');
    const latecomer = await session.watch('?tool_output=true');
    await until(() => output(latecomer.events) === 'one 😀');

    fs.writeFileSync(`${stack.server.state}/sandbox/${session.id}/workspace/go`, '');
    const events = await turn.done;
    assert.equal(
      ofType(events, 'agent.tool_output')[0].tool_use_id,
      ofType(events, 'agent.tool_use')[0].id,
    );
    await plain.next('session.status_idle');
    assert.deepEqual(plain.events, await session.events());
    for (const stream of [asking, plain, latecomer]) stream.close();
  });

  test('a command that prints 200 MB adds under 20 MiB to the server', async () => {
    const session = await stack.api.session();
    const stream = await session.watch('?tool_output=true');
    const peakKiB = () =>
      stack.server
        .processes()
        .filter(({ name }) => /^(ma-|toolserver|nginx)/.test(name))
        .reduce((sum, { pid }) => sum + Number(statusOf(pid, 'VmHWM') ?? 0), 0);
    await stack.tools(session, bash('true'));
    const before = peakKiB();
    const [result, kept] = await stack.tools(
      session,
      bash('yes | head -c 200000000'),
      bash('wc -c < /tmp/output-1.txt'),
    );
    assert.match(result.text, /It is 200000000 bytes long/);
    assert.ok(
      (peakKiB() - before) * 1024 + Number(kept.text) < 20 << 20,
      `${peakKiB() - before} KiB`,
    );
    stream.close();
  });
});

test('a quiet stream outlasts a proxy that buffers and has a short timeout', async (t) => {
  const { api, server } = await ownStack(t);
  const session = await api.session();
  const directory = scratchDirectory();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'scgi', 'uwsgi'].map(
    (kind) => `${kind}_temp_path tmp;`,
  );
  fs.writeFileSync(
    `${directory}/nginx.conf`,
    `daemon off; master_process off; pid pid; error_log stderr crit; events {}
    http { access_log off; ${temporary.join(' ')} server { listen unix:${directory}/socket;
      location / { proxy_pass ${server.url}; proxy_buffering on; proxy_read_timeout 25s; } } }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const proxy = spawn('nginx', ['-p', directory, '-c', 'nginx.conf', '-e', 'stderr'], {
    env,
    stdio: 'inherit',
  });
  t.after(() => proxy.kill());
  await until(() => fs.existsSync(`${directory}/pid`));

  const request = http.get({
    socketPath: `${directory}/socket`,
    path: `${session.path}/events/stream`,
  });
  const [response] = await once(request, 'response');
  let text = '';
  response.on('data', (part) => (text += part)).on('error', () => {});
  await until(() => text.includes(': ping\n\n'.repeat(3)), 'three pings, which span 30 s');
  await session.say('Hello');
  await until(() => text.includes('event: session.status_idle'));
  request.destroy();
});
