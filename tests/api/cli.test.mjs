import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { toolset } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { buildDirectory, scratchDirectory, sourceRoot } from '../support/paths.mjs';
import { cli, execute, Server } from '../support/server.mjs';
import { sharedStack } from '../support/stack.mjs';

describe('the command line', () => {
  const stack = sharedStack();

  test('init keeps state and keys out of git, and overwrites nothing', async () => {
    const cwd = scratchDirectory();
    fs.writeFileSync(`${cwd}/.gitignore`, 'mine');
    assert.equal((await cli(['init'], { cwd })).code, 0);
    for (const name of ['data.db', 'secrets.key', 'logs/runtime.log'])
      fs.writeFileSync(`${cwd}/.managed-agents/${name}`, '');
    fs.writeFileSync(`${cwd}/mine`, '');
    const { stdout } = await execute(
      'sh',
      ['-c', 'git init -q && git ls-files -o --exclude-standard'],
      { cwd },
    );
    assert.equal(stdout, '.gitignore\n.managed-agents/config.yaml\nagents/assistant.yaml\n');
    const again = await cli(['init'], { cwd });
    assert.deepEqual([again.code, /a workspace already/.test(again.stderr)], [1, true]);
  });

  test('chat prints the reply, and the tool calls beside it', async () => {
    const prompt = stack.model.script(bash('echo $((6 * 7))'), {
      text: ['It is ', '\x1b]0;title\x0742.'],
    });
    const { code, stdout, stderr } = await stack.server.cli([
      'chat',
      'agent_assistant',
      '--message',
      prompt,
    ]);
    assert.deepEqual([code, stdout], [0, 'It is ]0;title42.\n']);
    assert.match(stderr, /^Session sesn_\w+\n\[bash] echo \$\(\(6 \* 7\)\)\n {4}42\n$/);
  });

  test('chat takes a message a line, in one session', async () => {
    const { stdout } = await stack.server.cli(['chat'], { input: 'Eins ä\r\n\nZwei\n' });
    assert.equal(stdout, 'done\ndone\n');
    assert.deepEqual(
      stack.model.requests.at(-1).history.map(({ text }) => text),
      ['Eins ä', 'done', 'Zwei'],
    );
  });

  test('chat without a terminal denies what needs a confirmation', async () => {
    const { id } = await stack.api.agent({ tools: [toolset('always_ask')] });
    const { code, stdout, stderr } = await stack.server.cli(
      ['chat', id, '-m', stack.model.script(bash('true'))],
      { input: 'y\n' },
    );
    assert.deepEqual([code, stdout], [0, 'done\n']);
    assert.match(stderr, /The user denied this call/);
  });

  test('chat fails when the turn does', async () => {
    const { code, stderr } = await stack.server.cli([
      'chat',
      '-m',
      stack.model.script({ status: 400 }),
    ]);
    assert.equal(code, 1);
    assert.match(stderr, /scripted 400/);
  });

  test('list shows every agent, over as many pages as it takes', async () => {
    await Promise.all(Array.from({ length: 120 }, () => stack.api.agent({ name: 'many' })));
    const { stdout } = await stack.server.cli(['list']);
    assert.match(stdout, /^ID +NAME +MODEL +VERSION\nagent_assistant +assistant +default +1\n/);
    assert.equal(stdout.match(/ many /g).length, 120);
  });

  test('a wrong command line exits with 2 and points to the help', async () => {
    for (const args of [
      ['lisst'],
      ['list', '--bogus'],
      ['list', 'extra'],
      ['start', '--port', 'x'],
    ]) {
      const { code, stderr } = await cli(args);
      assert.deepEqual([code, /--help/.test(stderr)], [2, true], args.join(' '));
    }
    assert.match((await cli(['--help'])).stdout, /init.*start.*list.*reload.*chat/s);
    assert.match((await cli(['chat', '--help'])).stdout, /--message.*--port/s);
  });
});

test('an installation under any prefix runs from its own files', async (t) => {
  const prefix = scratchDirectory();
  fs.chmodSync(prefix, 0o755);
  const install = await execute('make', ['-C', buildDirectory, 'install', `DESTDIR=${prefix}`]);
  assert.equal(install.code, 0, install.stderr);
  const server = new Server();
  server.program = (
    await execute('find', [prefix, '-type', 'f', '-name', 'managed-agents'])
  ).stdout.trim();
  t.after(() => server.stop());
  await server.start();
  assert.match(server.output, /Sandbox: +local/);
  assert.ok(server.processes('ma-runner')[0].command.startsWith(prefix));

  await server.stop();
  assert.match(
    (await server.cli(['list'])).stderr,
    /No server is listening on port \d+. Run `managed-agents start`/,
  );
});

test('the demo says that its model is scripted, and fixes the test', async () => {
  const { code, stdout, stderr } = await execute(
    process.execPath,
    [`${sourceRoot}/tests/support/demo.mjs`],
    { env: { BUILD_DIR: buildDirectory } },
  );
  assert.equal(code, 0, stderr);
  assert.match(stdout, /SCRIPTED.*The test now says: PASS/s);
  assert.match(stderr, /FAIL: mean 2 4 9 gave 3/);
});
