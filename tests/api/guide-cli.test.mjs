// The commands of the usage guide, as a shell runs them, with only the port and ids put in.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ofType, Session, toolset } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { buildDirectory } from '../support/paths.mjs';
import { execute } from '../support/server.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { runPiped } from '../support/terminal.mjs';
import { gate, until } from '../support/wait.mjs';

const shell = ({ server }, line, input) =>
  execute('sh', ['-c', `${line} --port ${server.port}`], {
    env: { PATH: `${buildDirectory}:${process.env.PATH}` },
    input,
  });

async function succeeds(stack, line, input) {
  const { code, stdout, stderr } = await shell(stack, line, input);
  assert.equal(code, 0, `${line}: ${stderr}`);
  return stdout;
}

const jsonLines = (text) => text.trimEnd().split('\n').map(JSON.parse);

describe('the commands for agents and sessions', () => {
  const stack = sharedStack({
    args: ['--host', '127.0.0.1'],
    env: { MANAGED_AGENTS_LOG_LEVEL: '' },
  });
  const run = (line, input) => succeeds(stack, line, input);

  test('list, reload and chat', async () => {
    assert.equal(await run('managed-agents list'), 'agent_assistant\tassistant\tdefault\t1\n');
    stack.server.write('agents/second.yaml', 'name: second\nmodel: default\n');
    assert.match(await run('managed-agents reload'), /Created agent_second.*Agents loaded: 2/s);
    assert.equal(await run('managed-agents chat agent_assistant --message "hello"'), 'done\n');
  });

  test('session create prints the id, and takes an id but no name for the agent', async () => {
    for (const option of ['--agent agent_assistant', '']) {
      const [, id] = /^(sesn_\w+)\n$/.exec(await run(`managed-agents session create ${option}`));
      assert.equal((await stack.api.get(`/v1/sessions/${id}`)).agent.id, 'agent_assistant');
    }
    const { code, stderr } = await shell(stack, 'managed-agents session create --agent assistant');
    assert.deepEqual([code, /id/.test(stderr)], [1, true]);
  });

  test('session message streams the reply', async (t) => {
    const { id } = await stack.api.session();
    assert.equal(await run(`managed-agents session message ${id} --message "hello"`), 'done\n');

    const rest = gate();
    const prompt = stack.model.script({ text: ['So far', rest] });
    const running = runPiped(t, stack.server, ['session', 'message', id, '--message', prompt]);
    await running.shows(/So far/);
    rest.open(', so good');
    assert.deepEqual([await running.ended, running.output], [0, 'So far, so good\n']);
  });

  test('session message --no-stream returns while the turn still runs', async () => {
    const session = await stack.api.session();
    const rest = gate();
    const prompt = stack.model.script({ text: [rest] });
    await run(`managed-agents session message ${session.id} --message "${prompt}" --no-stream`);
    assert.equal((await session.read()).status, 'running');
    rest.open('done');
    await session.settled();
  });

  test('session message takes standard input, and prints events with --json', async () => {
    const { id } = await stack.api.session();
    const text = await run(`managed-agents session message ${id} --json`, '\ufeffone\r\ntwo');
    assert.equal(ofType(jsonLines(text), 'user.message')[0].content[0].text, 'one\r\ntwo');
    assert.equal(jsonLines(text).at(-1).stop_reason.type, 'end_turn');
  });

  test('session inspect summarises, and logs prints every event as a line', async () => {
    const session = await stack.api.session();
    for (let turn = 0; turn < 120; turn++) await session.say('hello');
    const events = await session.events();
    assert.ok(events.length > 1000, 'more than a page');
    assert.match(
      await run(`managed-agents session inspect ${session.id}`),
      new RegExp(`Status: +idle\nLast stop: +end_turn\n.*Events: +${events.length}\n`, 's'),
    );
    const whole = JSON.parse(await run(`managed-agents session inspect ${session.id} --json`));
    assert.deepEqual([whole.session.id, whole.events], [session.id, events]);
    assert.deepEqual(jsonLines(await run(`managed-agents session logs ${session.id}`)), events);
  });

  test('a call that needs approval waits for session approve or deny', async () => {
    const session = await stack.api.session({ tools: [toolset('always_ask')] });
    const prompt = stack.model.script(bash('echo one'), bash('echo two'));
    const waiting = await shell(
      stack,
      `managed-agents session message ${session.id} -m "${prompt}"`,
    );
    assert.equal(waiting.code, 8);
    assert.match(await run('managed-agents session pending'), /\tbash\t{"command":"echo one"}\n/);

    const [advice] = /managed-agents session approve \w+ \w+/.exec(waiting.stderr);
    assert.equal(await run(advice), 'Approved [bash] echo one\n');
    await session.settled();
    assert.equal((await shell(stack, advice)).code, 5);
    await run(`managed-agents session deny ${session.id} --message "Not two"`);
    const [allowed, denied] = ofType(await session.settled(), 'agent.tool_result');
    assert.equal(allowed.content[0].text, 'one\n');
    assert.match(denied.content[0].text, /Not two/);
  });

  /** Two commands: one whose reply never ends, and one whose message is queued behind it. */
  async function sendTwo(t) {
    const session = await stack.api.session();
    const send = (text) =>
      runPiped(t, stack.server, ['session', 'message', session.id, '-m', text]);
    const first = send(stack.model.script({ text: ['Half', gate()] }));
    await first.shows(/Half/);
    const second = send('Queued');
    await until(async () => ofType(await session.events(), 'user.message').length === 2);
    return { session, first, second };
  }

  test('session message fails if its turn is stopped from elsewhere', async (t) => {
    const { session, first, second } = await sendTwo(t);
    await run(`managed-agents session stop ${session.id}`);
    assert.deepEqual([await first.ended, await second.ended], [7, 7]);
    assert.match(first.output, /interrupted from elsewhere\.\n$/);
    assert.match(second.output, /The message waits for the next/);
  });

  test('session message follows a queued message into the turn after an interrupt', async (t) => {
    const { session, first, second } = await sendTwo(t);
    await stack.api.post(`${session.path}/events`, { events: [{ type: 'user.interrupt' }] });
    assert.deepEqual([await first.ended, await second.ended, second.output], [7, 0, 'done\n']);
  });

  test('session list, stop, archive and delete', async () => {
    const id = (await run('managed-agents session create --title Chores')).trim();
    await new Session(stack.api, id).begin(stack.model.script(bash('sleep 4323')));
    await until(() => stack.server.isRunning('sleep 4323'));
    assert.match(
      await run('managed-agents session list --status running'),
      new RegExp(`^${id}\tassistant\trunning\t\\S+\tChores\n$`),
    );
    assert.equal(JSON.parse(await run('managed-agents session list --limit 2 --json')).length, 2);
    assert.equal(await run(`managed-agents session stop ${id}`), `Stopped ${id}\n`);
    assert.equal(await run(`managed-agents session archive ${id}`), `Archived ${id}\n`);
    assert.equal((await shell(stack, `managed-agents session message ${id} -m hi`)).code, 5);
    assert.equal(await run(`managed-agents session delete ${id}`), `Deleted ${id}\n`);
    for (const command of ['inspect', 'pending', 'approve'])
      assert.equal((await shell(stack, `managed-agents session ${command} ${id}`)).code, 3);
  });
});

test('session tail outlasts turns and restarts, and misses nothing', async (t) => {
  const { api, server } = await ownStack(t, { crashes: true });
  const session = await api.session();
  await session.say('Before');
  const before = (await session.events()).length;
  const plain = runPiped(t, server, ['session', 'tail', session.id]);
  const json = runPiped(t, server, ['session', 'tail', session.id, '--after', '0', '--json']);
  await Promise.all([plain.shows(/Following/), json.shows(/Following/)]);

  for (const signal of ['SIGTERM', 'SIGKILL']) {
    await server.restart(signal);
    await session.say(`After ${signal}`);
    await plain.shows(new RegExp(`user.message After ${signal}\n.*status_idle end_turn\n`, 's'));
  }
  await api.post(`${session.path}/archive`);
  assert.deepEqual([await plain.ended, await json.ended], [0, 0]);

  const events = await session.events();
  assert.deepEqual(json.output.match(/^{.*/gm).map(JSON.parse), events);
  assert.deepEqual(
    plain.output.match(/^\d+/gm).map(Number),
    events.slice(before).map(({ seq }) => seq),
  );
});

test('the settings commands', async (t) => {
  const stack = await ownStack(t, { env: { ANTHROPIC_API_KEY: 'sk-from-the-environment' } });
  const run = (line, input) => succeeds(stack, line, input);
  const saved = async () => (await stack.api.get('/v1/x/settings')).saved_config;
  const before = await saved();

  assert.match(
    await run('managed-agents settings get'),
    /^model.vendor\topenai_compatible\topenai_compatible$/m,
  );
  assert.deepEqual(
    JSON.parse(await run('managed-agents settings get --json')).saved_config,
    before,
  );
  assert.equal(await run('managed-agents settings validate'), 'The settings are valid.\n');

  await run('managed-agents settings set-model --vendor anthropic');
  assert.deepEqual(await saved(), { ...before, model: { ...before.model, vendor: 'anthropic' } });

  const unset = await shell(stack, 'managed-agents settings set-model --api-key-env NOT_SET');
  assert.deepEqual([unset.code, /NOT_SET/.test(unset.stderr)], [1, true]);
  const slip = await shell(stack, 'managed-agents settings set-model --api-key-env sk-secret');
  assert.deepEqual([slip.code, /sk-secret/.test(slip.stderr)], [2, false]);

  await run('managed-agents settings set-model --vendor anthropic --api-key-env ANTHROPIC_API_KEY');
  assert.equal((await saved()).model.api_key, '${ANTHROPIC_API_KEY}');
  await run('managed-agents chat -m hello');
  assert.equal(stack.model.requests.at(-1).headers['x-api-key'], 'sk-from-the-environment');

  stack.server.env = {};
  await stack.server.restart();
  const invalid = await shell(stack, 'managed-agents settings validate');
  assert.equal(invalid.code, 1);
  assert.match(invalid.stdout, /^error model.api_key: .*ANTHROPIC_API_KEY/);
  const asJson = await shell(stack, 'managed-agents settings validate --json');
  assert.deepEqual([asJson.code, JSON.parse(asJson.stdout).valid], [1, false]);
});

test("settings set-model does not send a new vendor's key to the old one's server", async (t) => {
  const stack = await ownStack(t);
  stack.server.env = { GATEWAY: stack.model.url, ANTHROPIC_API_KEY: 'sk-from-the-environment' };
  await stack.server.restart();
  const line = 'managed-agents settings set-model --api-key-env ANTHROPIC_API_KEY';
  await succeeds(stack, `${line} --base-url '\${GATEWAY}'`);
  const { code, stderr } = await shell(stack, `${line} --vendor anthropic`);
  assert.deepEqual([code, /would go to the saved base_url, \${GATEWAY}/.test(stderr)], [2, true]);
  await succeeds(stack, `${line} --vendor anthropic --base-url ${stack.model.url}`);
});
