// Queues, interrupts, retries and limits.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { describe, test } from 'node:test';
import {
  confirm,
  errorsOf,
  ofType,
  textOf,
  toolset,
  types,
  userMessage,
  waitingFor,
} from '../support/api.mjs';
import { bash, call } from '../support/model.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const INTERRUPT = { type: 'user.interrupt' };
const IDLE = ['session.thread_status_idle', 'session.usage', 'session.status_idle'];
const said = (request) => request.history.map(({ text }) => text);
const lastRun = async ({ api, id }) =>
  (await api.get(`/v1/x/runs?session_id=${id}&kind=turn`)).data[0];

describe('input during a turn', () => {
  const stack = sharedStack();

  test('messages queue in order, show twice on a stream and once in the list', async () => {
    const session = await stack.api.session();
    const rest = gate();
    const turn = await session.begin(stack.model.script({ text: ['First', rest] }));
    await turn.next('agent.message_chunk');
    const queued = await session.send(userMessage('Two'), userMessage('Three'));
    assert.deepEqual(
      queued.map((event) => event.processed_at),
      [null, null],
    );
    assert.deepEqual((await session.events()).slice(-2), queued);
    rest.open('.');

    const streamed = (await turn.done).filter((event) => event.seq);
    assert.deepEqual(said(stack.model.requests.at(-1)).slice(1), ['First.', 'Two', 'Three']);
    assert.equal(streamed.filter((event) => event.id === queued[0].id).length, 2);
    assert.deepEqual(
      await session.events(),
      streamed.filter((event) => event.processed_at),
    );

    const resumed = await session.watch(`?last_event_id=${queued[1].id}`);
    await resumed.next('session.status_idle');
    assert.deepEqual(resumed.events, streamed.slice(queued[1].seq));
    resumed.close();
  });

  test('the queue has a limit', async () => {
    const session = await stack.api.session({ tools: [toolset('always_ask')] });
    await session.say(stack.model.script(bash('true')));
    const events = Array(100).fill(userMessage('More'));
    for (let i = 0; i < 10; i++) await session.send(...events);
    const error = await stack.api.refused(409, /1000 messages/, 'POST', `${session.path}/events`, {
      events,
    });
    assert.equal(error.code, 'queue_full');
  });

  test('a system message adds to the system prompt from then on', async () => {
    const session = await stack.api.session({ system: 'Be brief.' });
    await session.send({
      type: 'system.message',
      content: [{ type: 'text', text: 'Use French.' }],
    });
    assert.equal((await session.read()).status, 'idle');
    await stack.assertUsable(session);
    assert.equal(stack.model.requests.at(-1).system, 'Be brief.\n\nUse French.');
  });

  test("an interrupt cuts the model's stream, and the model never hears of it", async () => {
    const session = await stack.api.session();
    const hungUp = gate();
    const turn = await session.begin(
      stack.model.script((request, response) => {
        once(response, 'close').then(hungUp.open);
        return { text: ['Partial', gate()] };
      }),
    );
    await turn.next('agent.message_chunk');
    const [sent] = await session.send(INTERRUPT);
    const events = (await turn.done).filter((event) => event.seq).slice(4);
    await hungUp;

    assert.deepEqual(types(events), ['span.model_request_end', 'user.interrupt', ...IDLE]);
    assert.deepEqual([events[1].id, events.at(-1).stop_reason.type], [sent.id, 'end_turn']);
    assert.equal((await lastRun(session)).status, 'cancelled');
    await stack.assertUsable(session);
    assert.doesNotMatch(said(stack.model.requests.at(-1)).join(), /Partial|interrupt/);
  });

  test('an interrupt ends a command and its children, and each call gets one result', async () => {
    const session = await stack.api.session();
    const calls = [
      'echo one',
      "echo so far; (trap '' TERM; sleep 7040) & wait",
      'echo three',
    ].flatMap((command) => bash(command).calls);
    const turn = await session.begin(stack.model.script({ calls }));
    await until(() => stack.server.processes('sleep').length);
    await session.send(INTERRUPT);

    const [first, second, third] = ofType(await turn.done, 'agent.tool_result').map(textOf);
    assert.deepEqual(stack.server.processes('sleep'), []);
    assert.equal(first, 'one\n');
    assert.match(second, /interrupted, and may have had effects.*\nso far\n/);
    assert.match(third, /not run/);
    await stack.assertUsable(session);
  });

  test('a message behind an interrupt opens a new turn, and its stream shows that turn', async () => {
    const session = await stack.api.session();
    await session.begin(stack.model.script(bash("trap '' TERM; sleep 7041")));
    await until(() => stack.server.isRunning('sleep 7041'));
    await session.send(INTERRUPT);
    const events = await session.say(stack.model.script('The new answer.'));
    assert.equal(textOf(ofType(events, 'agent.message').at(-1)), 'The new answer.');
  });

  test('an interrupt closes calls that wait, and does nothing to an idle session', async () => {
    const session = await stack.api.session({ tools: [toolset('always_ask')] });
    await session.say(stack.model.script(bash('true')));
    const requests = stack.model.requests.length;
    const stream = await session.watch();
    await session.send(INTERRUPT);
    await stream.next('session.status_idle');
    await session.send(INTERRUPT);
    assert.deepEqual(types((await session.events()).slice(-5)), [
      'agent.tool_result',
      'user.interrupt',
      ...IDLE,
    ]);
    assert.equal(stack.model.requests.length, requests);
    await stack.assertUsable(session);
  });

  test('a message to a session that waits is queued, and its stream says what for', async () => {
    const session = await stack.api.session({ tools: [toolset('always_ask')] });
    const ids = waitingFor(await session.say(stack.model.script(bash('true'))));
    assert.deepEqual(waitingFor(await session.say('Never mind')), ids);
    await session.send(confirm(ids[0], 'deny'));
    await session.settled();
    assert.equal(said(stack.model.requests.at(-1)).at(-1), 'Never mind');
  });

  test('calls that only read run side by side', async () => {
    const session = await stack.api.session();
    // Each of these backtracks over every line for far longer than the test takes.
    await stack.tools(session, bash('yes aaaaaaaaaaaaaaaaaaaaab | head -n 500000 > slow'));
    const idle = stack.server.processes('toolserver').length;
    const turn = await session.begin(
      stack.model.script({
        calls: Array(3).fill(call('grep', { pattern: '^(a|aa|a)*$' }).calls[0]),
      }),
    );
    await until(() => stack.server.processes('toolserver').length >= idle + 3);
    await session.send(INTERRUPT);
    assert.deepEqual(
      ofType(await turn.done, 'agent.tool_result').map((result) =>
        /interrupted/.test(textOf(result)),
      ),
      [true, true, true],
    );
  });
});

describe('retries', () => {
  const stack = sharedStack({ limits: { model_attempts: 3, model_silence_seconds: 2 } });

  test('a failure is announced, retried after Retry-After, and recorded', async () => {
    const session = await stack.api.session();
    const times = [];
    const timed = (step) => () => (times.push(Date.now()), step);
    const events = await session.say(
      stack.model.script(timed({ status: 429, headers: { 'retry-after': '1' } }), timed('Now.')),
    );
    assert.deepEqual(types(events.filter((event) => event.seq)).slice(3, 12), [
      ...['span.model_request_start', 'span.model_request_end', 'session.error'],
      ...['session.thread_status_rescheduled', 'session.status_rescheduled'],
      ...[
        'session.status_running',
        'session.thread_status_running',
        'span.model_request_start',
        'agent.message',
      ],
    ]);
    assert.deepEqual(errorsOf(events), ['model_rate_limited_error retrying']);
    assert.ok(times[1] - times[0] >= 1000, 'it must not come back early');
    const run = await lastRun(session);
    assert.deepEqual(
      [run.status, run.model_requests, run.failed_model_requests],
      ['completed', 2, 1],
    );
  });

  test('a 500 that persists ends the turn, and neither the session nor its files', async () => {
    const session = await stack.api.session();
    const events = await session.say(
      stack.model.script(bash('echo kept > file'), ...Array(3).fill({ status: 500 })),
    );
    assert.deepEqual(
      errorsOf(events),
      ['retrying', 'retrying', 'exhausted'].map((status) => `model_request_failed_error ${status}`),
    );
    assert.equal(events.at(-1).stop_reason.type, 'retries_exhausted');
    const run = await lastRun(session);
    assert.deepEqual([run.status, run.error_type], ['failed', 'model_request_failed_error']);
    assert.equal((await stack.tools(session, bash('cat file')))[0].text, 'kept\n');
    await stack.assertUsable(session);
  });

  test('a 429 that will not clear ends the turn at once', async () => {
    for (const [step, expected] of [
      [
        { status: 429, body: { error: { code: 'insufficient_quota', message: 'Used up' } } },
        'billing_error',
      ],
      [{ status: 429, headers: { 'retry-after': '4000' } }, 'model_rate_limited_error'],
    ]) {
      const session = await stack.api.session();
      assert.deepEqual(errorsOf(await session.say(stack.model.script(step))), [
        `${expected} exhausted`,
      ]);
      await stack.assertUsable(session);
    }
  });

  test('the wait before a retry shows as rescheduling, and can be interrupted', async () => {
    const session = await stack.api.session();
    const turn = await session.begin(
      stack.model.script({ status: 503, headers: { 'retry-after': '290' } }),
    );
    await turn.next('session.status_rescheduled');
    assert.equal((await session.read()).status, 'rescheduling');
    await session.send(INTERRUPT);
    assert.equal((await turn.next('session.status_idle')).stop_reason.type, 'end_turn');
  });

  test('a provider that falls silent, before or in its reply, is given up on and asked again', async () => {
    const events = await (
      await stack.api.session()
    ).say(stack.model.script(() => {}, { text: ['Partial', gate()] }, 'Whole.'));
    assert.deepEqual(
      ofType(events, 'session.error').map(({ error }) => /silent/.test(error.message)),
      [true, true],
    );
    assert.deepEqual(ofType(events, 'agent.message').map(textOf), ['Whole.']);
    assert.equal(
      new Set(ofType(events, 'agent.message_chunk').map((piece) => piece.message_id)).size,
      2,
    );
  });
});

describe('limits', () => {
  const stack = sharedStack({ limits: { default_max_steps: 8, max_repeated_calls: 4 } });
  const LIMIT = ['tool_use_limit_reached_error exhausted'];

  test("a turn ends at the step limit, or at its agent's own", async () => {
    for (const [max_turns, steps] of [
      [undefined, 8],
      [2, 2],
    ]) {
      const session = await stack.api.session({ max_turns });
      const events = await session.say(
        stack.model.script(...Array.from({ length: 20 }, (_, i) => bash(`echo ${i}`))),
      );
      assert.deepEqual(
        [errorsOf(events), ofType(events, 'agent.tool_result').length],
        [LIMIT, steps],
      );
      await stack.assertUsable(session);
    }
  });

  test('repeating a call ends the turn only if its result stays the same', async () => {
    const session = await stack.api.session();
    const stuck = await session.say(stack.model.script(...Array(7).fill(bash('echo same'))));
    assert.deepEqual([errorsOf(stuck), ofType(stuck, 'agent.tool_result').length], [LIMIT, 4]);
    assert.deepEqual(
      errorsOf(await session.say(stack.model.script(...Array(7).fill(bash('echo $((++n))'))))),
      [],
    );
  });
});

test('a turn ends at its deadline, which time spent waiting for a person does not bring nearer', async (t) => {
  const stack = await ownStack(t, { limits: { turn_seconds: 4 } });
  const waiting = await stack.api.session({ tools: [toolset('always_ask')] });
  const [id] = waitingFor(await waiting.say(stack.model.script(bash('true'))));

  const sessions = [await stack.api.session(), await stack.api.session()];
  const turns = await Promise.all(
    [bash('sleep 7042'), { text: [gate()] }].map((step, i) =>
      sessions[i].say(stack.model.script(step)),
    ),
  );
  for (const [i, events] of turns.entries()) {
    assert.match(ofType(events, 'session.error')[0].error.message, /for as long as one may/);
    assert.equal((await lastRun(sessions[i])).status, 'timed_out');
  }
  assert.ok(!stack.server.isRunning('sleep 7042'));

  assert.equal((await lastRun(waiting)).status, 'waiting');
  await waiting.send(confirm(id, 'allow'));
  await waiting.settled();
  const { status, timings } = await lastRun(waiting);
  assert.ok(status === 'completed' && timings.waiting_ms >= 3900, JSON.stringify(timings));
  await stack.assertUsable(sessions[0]);
});

test('runs are listed and read with their attempts and timings, and no content', async (t) => {
  const { api, model, server } = await ownStack(t, { crashes: true });
  const session = await api.session();
  const turn = await session.begin(
    model.scriptFor('Private words', { text: ['One', gate()] }, bash('sleep 0.1')),
  );
  await turn.next('agent.message_chunk');
  assert.equal((await api.get('/v1/x/runs?statuses[]=running')).data.length, 1);
  process.kill(server.processes('ma-runner')[0].pid, 'SIGKILL');
  await turn.done;
  await api.post(`${session.path}/stop`);

  const { data } = await api.get('/v1/x/runs');
  assert.deepEqual(
    data.map((run) => [run.kind, run.status, run.attempts, run.session_id]),
    [
      ['stop_sandbox', 'completed', 1, session.id],
      ['turn', 'completed', 2, session.id],
    ],
  );
  const { timings, created_at, started_at, finished_at } = data[1];
  assert.ok(timings.tool_ms >= 100 && created_at <= started_at && started_at < finished_at);
  assert.equal(
    timings.queued_ms + timings.running_ms + timings.waiting_ms,
    Date.parse(finished_at) - Date.parse(created_at),
  );
  assert.deepEqual(await api.get(`/v1/x/runs/${data[1].id}`), data[1]);
  assert.doesNotMatch(JSON.stringify(data), /Private|sleep/);
  await api.refused(404, /No run/, 'GET', '/v1/x/runs/run_none');
});

test('SIGTERM lets a turn finish, and leaves one that comes meanwhile for the next start', async (t) => {
  const { api, model, server } = await ownStack(t, { limits: { drain_seconds: 600 } });
  const [running, late] = [await api.session(), await api.session()];
  const rest = gate();
  const turn = await running.begin(model.script({ text: ['One', rest], ...bash('echo ran') }));
  await turn.next('agent.message_chunk');
  const stopped = server.stop();
  await until(() => server.output.includes('Waiting for running turns'));
  await late.send(userMessage('Late'));
  rest.open('.');

  assert.equal((await turn.done).at(-1).stop_reason.type, 'end_turn');
  assert.deepEqual([await stopped, model.requests.length], [0, 2]);
  await server.start();
  assert.equal((await late.settled()).at(-1).stop_reason.type, 'end_turn');
});

test('SIGTERM pauses a long turn between two steps, so no command is cut off', async (t) => {
  const { api, model, server } = await ownStack(t, { limits: { drain_seconds: 9 } });
  const session = await api.session();
  let count = 0;
  model.fallback = () => bash(`sleep 0.05; echo ${++count}`);
  await (await session.begin('Go on for ever')).next('agent.tool_result');
  assert.equal(await server.stop(), 0);
  model.fallback = 'done';

  await server.start();
  const results = ofType(await session.settled(), 'agent.tool_result');
  assert.deepEqual([results.length, results.filter((result) => result.is_error)], [count, []]);
  assert.equal((await lastRun(session)).attempts, 1);
});

test('a second interrupt holds back the message between the two', async (t) => {
  const stack = await ownStack(t);
  const session = await stack.api.session();
  await session.begin(stack.model.script(bash('sleep 7411')));
  await until(() => stack.server.isRunning('sleep 7411'));
  await session.send({ type: 'user.interrupt' }, userMessage('Next'), { type: 'user.interrupt' });
  await session.settled();
  assert.equal(stack.model.requests.length, 1);
});

test('failed requests and earlier messages do not use up max_turns', async (t) => {
  const stack = await ownStack(t);
  const session = await stack.api.session({ max_turns: 2 });
  const steps = [
    { status: 500, body: {} },
    bash('true'),
    { text: 'one' },
    bash('true'),
    { text: 'two' },
  ];
  stack.model.intercept = () => async () => {
    if (steps.length === 3) await session.send(userMessage('And another'));
    return steps.shift();
  };
  const events = await session.say('Go');
  assert.deepEqual([steps, events.at(-1).stop_reason.type], [[], 'end_turn']);
});

test('replies that repeat the same two calls are stopped too', async (t) => {
  const stack = await ownStack(t);
  stack.model.intercept = () => ({ calls: [...bash('echo a').calls, ...bash('echo b').calls] });
  const events = await (await stack.api.session()).say('Go');
  assert.deepEqual(
    [errorsOf(events), stack.model.requests.length],
    [['tool_use_limit_reached_error exhausted'], 30],
  );
});

test("an interrupt in a model's stream ends background processes too", async (t) => {
  const stack = await ownStack(t);
  const session = await stack.api.session();
  await session.begin(stack.model.script(bash('sleep 7412 &'), { text: ['Wait', gate()] }));
  await until(() => stack.server.isRunning('sleep 7412') && stack.model.requests.length === 2);
  await session.send(INTERRUPT);
  await until(() => !stack.server.isRunning('sleep 7412'));
  await stack.assertUsable(session);
});
