import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { customTool, ofType, Session, toolset } from '../support/api.mjs';
import { bash, call } from '../support/model.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { KEYS, runOnTerminal, runPiped } from '../support/terminal.mjs';
import { gate, until } from '../support/wait.mjs';

const asking = { tools: [toolset('always_ask')] };
const said = (stack) => stack.model.requests.at(-1).history.map(({ text }) => text);

describe('chat without a terminal', () => {
  const stack = sharedStack();
  const chat = (args, options) => stack.server.cli(['chat', ...args], options);

  test('prints the reply, and the tool calls beside it', async () => {
    const prompt = stack.model.script(bash('echo $((6 * 7))'), { text: ['It is ', '42.'] });
    const { code, stdout, stderr } = await chat(['agent_assistant', '--message', prompt]);
    assert.deepEqual([code, stdout], [0, 'It is 42.\n']);
    assert.match(stderr, /^Session sesn_\w+\n\[bash] echo \$\(\(6 \* 7\)\)\n {4}42\n$/);
  });

  test('shows all that a command printed once, and then how it failed', async () => {
    const prompt = stack.model.script(bash('printf a; sleep 0.2; printf b; false'));
    assert.match((await chat(['-m', prompt])).stderr, /false\n {4}ab\n {4}Exit code 1\n$/);
  });

  test('takes a message a line, in one session', async () => {
    const { stdout } = await chat([], { input: '\ufeffEins ä\r\n\nZwei\n' });
    assert.equal(stdout, 'done\ndone\n');
    assert.deepEqual(said(stack), ['Eins ä', 'done', 'Zwei']);
  });

  test('denies what needs approval, whatever its input holds', async () => {
    const { id } = await stack.api.agent(asking);
    const prompt = stack.model.script(bash('true'));
    const { code, stdout, stderr } = await chat([id, '-m', prompt], { input: 'y\n' });
    assert.deepEqual([code, stdout], [0, 'done\n']);
    assert.match(stderr, /The user denied this call/);
  });

  test('tells the model that it cannot run a custom tool', async () => {
    const { id } = await stack.api.agent({ tools: [customTool('lookup')] });
    assert.equal((await chat([id, '-m', stack.model.script(call('lookup', {}))])).code, 0);
    assert.match(JSON.stringify(stack.model.requests.at(-1).body), /cannot run custom tools/);
  });

  test('exits with 7 when the turn fails', async () => {
    const { code, stderr } = await chat(['-m', stack.model.script({ status: 400 })]);
    assert.deepEqual([code, /scripted 400/.test(stderr)], [7, true]);
  });

  test('gets past a call that waited before its message', async () => {
    const session = await stack.api.session(asking);
    await session.say(stack.model.script(bash('true')));
    const { code, stdout } = await chat(['--session', session.id, '-m', 'Never mind.']);
    assert.deepEqual([code, stdout], [0, 'done\n']);
    assert.match(said(stack).at(-1), /Never mind/);
  });

  test('interrupts the turn on SIGINT, and exits with 130', async (t) => {
    const prompt = stack.model.script(bash('echo began; sleep 4321'));
    const running = runPiped(t, stack.server, ['chat', '-m', prompt]);
    await running.shows(/ {4}began/);
    running.process.kill('SIGINT');
    assert.equal(await running.ended, 130);
    assert.equal(stack.server.isRunning('sleep 4321'), false);
  });
});

describe('chat on a terminal', () => {
  const stack = sharedStack();

  async function open(t, ...args) {
    const terminal = runOnTerminal(t, stack.server, ['chat', ...args]);
    const [id] = await terminal.shows(/sesn_\w+/);
    await terminal.shows(/> /);
    return { terminal, session: new Session(stack.api, id) };
  }

  async function say(terminal, keys) {
    terminal.type(`${keys}\r`);
    await terminal.shows(/done\r\n.*> /s);
  }

  test('edits a line, recalls one, and joins those that end in a backslash', async (t) => {
    const { terminal } = await open(t);
    await say(terminal, `wörd${KEYS.left}l${KEYS.ctrlA}日本 `);
    await say(terminal, `${KEYS.up}!`);
    terminal.type('one\\\r');
    await say(terminal, 'two');
    assert.deepEqual(said(stack), ['日本 wörld', 'done', '日本 wörld!', 'done', 'one\ntwo']);
    terminal.type(KEYS.ctrlC);
    assert.equal(await terminal.ended, 0);
    assert.match(terminal.output, /chat --session sesn_/);
  });

  test('takes a paste of several lines as part of one message', async (t) => {
    const { terminal } = await open(t);
    assert.ok(terminal.output.includes('\x1b[?2004h'));
    const long = 'x'.repeat(5000);
    await say(terminal, `See: \x1b[200~if ä:\r\tb\r\n\r\n${long}\nd\r\x1b[201~Why?`);
    assert.deepEqual(said(stack), [`See: if ä:\n\tb\n\n${long}\nd\nWhy?`]);
    terminal.type(`\x1b[200~cut off${KEYS.ctrlC}`);
    assert.equal(await terminal.ended, 0);
    assert.match(terminal.output, /\[\?2004l(?!.*\[\?2004h)/s);
  });

  test('shows text and output as they come, and each once', async (t) => {
    const { terminal } = await open(t);
    const rest = gate();
    const prompt = stack.model.script(
      { text: ['First half, ', rest], ...bash('echo ear""ly; sleep 0.5; echo la""te') },
      'done',
    );
    terminal.type(`${prompt}\r`);
    await terminal.shows(/First half, /);
    rest.open('second half.');
    await terminal.shows(/^second half\.\r\n.*early.*late.*done/s);
    assert.deepEqual(terminal.output.match(/early|late|half/g), ['half', 'half', 'early', 'late']);
  });

  test('asks before a call, and passes on a reason for denying it', async (t) => {
    const { terminal, session } = await open(t, (await stack.api.agent(asking)).id);
    terminal.type(`${stack.model.script(bash('echo 1'), bash('echo 2'), bash('echo 3'))}\r`);
    for (const [index, answer] of ['y', '', 'not that one'].entries()) {
      await terminal.shows(new RegExp(`Allow \\[bash] echo ${index + 1}.*y/N.*] `, 's'));
      terminal.type(`${answer}\r`);
    }
    await terminal.shows(/done/);
    assert.deepEqual(
      ofType(await session.events(), 'user.tool_confirmation').map(
        (event) => event.deny_message ?? event.result,
      ),
      ['allow', 'deny', 'not that one'],
    );
  });

  test('shows what is hidden in a call, and takes no answer that was typed ahead', async (t) => {
    const { terminal, session } = await open(t, (await stack.api.agent(asking)).id);
    const step = gate();
    const asked = stack.model.requests.length;
    terminal.type(`${stack.model.script(() => step)}\r`);
    await until(() => stack.model.requests.length > asked);
    terminal.type('yes\r');
    await terminal.shows(/yes\r\n/);
    step.open(bash('rm x #\r\x1b[2Kls \u202e\u200b\nAllow [bash] ls'));
    await terminal.shows(
      /Allow \[bash] rm x #\\u000d\\u001b\[2Kls \\u202e\\u200b\r\n {4}\| Allow.*y\/N.*] /s,
    );
    await say(terminal, 'n');
    assert.equal(ofType(await session.events(), 'user.tool_confirmation')[0].result, 'deny');
  });

  test('Ctrl-C interrupts a command or a question, and the chat goes on', async (t) => {
    const { terminal, session } = await open(t, (await stack.api.agent(asking)).id);
    terminal.type(`${stack.model.script(bash('echo be""gan; sleep 4322'))}\r`);
    await terminal.shows(/y\/N.*] /);
    terminal.type('y\r');
    await terminal.shows(/began/);
    terminal.type(KEYS.ctrlC);
    await terminal.shows(/Interrupted.*> /s);
    assert.equal(stack.server.isRunning('sleep 4322'), false);

    terminal.type(`${stack.model.script(bash('true'))}\r`);
    await terminal.shows(/y\/N.*] /);
    terminal.type(KEYS.ctrlC);
    await terminal.shows(/Interrupted.*> /s);
    await say(terminal, 'Still there?');
    assert.equal(ofType(await session.events(), 'user.interrupt').length, 2);
  });

  test('stays after a turn that failed, and leaves at the end of its input', async (t) => {
    const { terminal } = await open(t);
    terminal.type(`${stack.model.script({ status: 400 })}\r`);
    await terminal.shows(/scripted 400.*> /s);
    await say(terminal, 'Again');
    terminal.type(KEYS.ctrlD);
    assert.equal(await terminal.ended, 0);
  });

  test('resumes a session at its open question, with its messages as history', async (t) => {
    const session = await stack.api.session(asking);
    const prompt = stack.model.script(bash('echo res""umed'));
    await session.say(prompt);
    const terminal = runOnTerminal(t, stack.server, ['chat', '--session', session.id]);
    await terminal.shows(/y\/N.*] /);
    await say(terminal, 'y');
    assert.match(terminal.output, /resumed/);
    await say(terminal, `${KEYS.up} Twice.`);
    assert.equal(said(stack).at(-1), `${prompt} Twice.`);
  });
});

test('chat follows a turn across a crash of the server', async (t) => {
  const { model, server } = await ownStack(t, { crashes: true });
  const prompt = model.script({ text: ['Cut off', gate()] }, 'Whole.');
  const running = runPiped(t, server, ['chat', '-m', prompt]);
  await running.shows(/Cut off/);
  await server.restart('SIGKILL');
  assert.equal(await running.ended, 0);
  assert.match(running.output, /\nWhole\.\n$/);
});
