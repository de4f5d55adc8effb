import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { describe, test } from 'node:test';
import { bash } from '../support/model.mjs';
import { buildDirectory, scratchDirectory, sourceRoot } from '../support/paths.mjs';
import { cli, execute, Server } from '../support/server.mjs';
import { sharedStack } from '../support/stack.mjs';
import { runOnTerminal } from '../support/terminal.mjs';
import { gate } from '../support/wait.mjs';

/** A loopback server for the test `t`, which keeps the requests that it gets. */
async function listen(t, answer) {
  const requests = [];
  const server = http.createServer(answer).on('request', (request) => requests.push(request));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, requests };
}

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
    assert.equal(
      stdout,
      '.gitignore\n.managed-agents/config.yaml\nagents/assistant.yaml\nskills/example-skill/SKILL.md\n',
    );
    const again = await cli(['init'], { cwd });
    assert.deepEqual([again.code, /a workspace already/.test(again.stderr)], [5, true]);
  });

  test('list shows every agent, over as many pages as it takes', async () => {
    for (let batch = 0; batch < 11; batch++)
      await Promise.all(Array.from({ length: 100 }, () => stack.api.agent({ name: 'many' })));
    assert.equal((await stack.server.cli(['list'])).stdout.match(/\tmany\t/g).length, 1100);
  });

  test('on a terminal a table lines up, in colour unless NO_COLOR is set', async (t) => {
    for (const name of ['日本語', 'e\u0301te\u0301']) await stack.api.session({ name });
    const print = async (env) => {
      const terminal = runOnTerminal(t, stack.server, ['session', 'list', '-n', '2'], { env });
      assert.equal(await terminal.ended, 0);
      return terminal.output;
    };
    const plain = await print({ NO_COLOR: '1' });
    assert.match(plain, /^ID {29}AGENT {3}STATUS {2}UPDATED +TITLE\r\n/);
    assert.match(plain, /\nsesn_\w+ {2}e\u0301te\u0301 {5}idle {4}\d+s ago/);
    assert.match(plain, /\nsesn_\w+ {2}日本語 {2}idle {4}\d+s ago/);
    assert.ok(!plain.includes('\x1b'));
    assert.ok((await print()).startsWith('\x1b[1mID\x1b[0m'));
  });

  test('no text of an agent can steer the terminal, and JSON loses none of it', async () => {
    const unsafe = ['\x1b', '\x07', '\r', '\b', '\x7f', '\u009b', '\u009d', '\u202e', '\u2066'];
    const text = `a${unsafe.join('')}[31mz`;
    const agent = await stack.api.agent({ name: text });
    const { id } = await stack.api.post('/v1/sessions', { agent: agent.id, title: text });
    const steps = [bash(`echo '${text}'; sleep 0.1`), { text }, { status: 400, body: text }];
    const prompt = stack.model.script(...steps);
    const lines = [
      ['chat', '--session', id, '-m', prompt],
      ['session', 'message', id, '-m', prompt],
      ['session', 'inspect', text],
      ['session', 'logs', id],
      ['api', 'GET', `/v1/sessions/${id}`],
      ...[['list'], ['session', 'list'], ['session', 'inspect', id]].flatMap((line) => [
        line,
        [...line, '--json'],
      ]),
    ];
    for (const line of lines) {
      const { stdout, stderr } = await stack.server.cli(line, { maxBuffer: 1 << 24 });
      assert.match(stdout + stderr, /31mz/, line.join(' '));
      for (const character of unsafe)
        assert.ok(!(stdout + stderr).includes(character), line.join(' '));
    }
    const { stdout } = await stack.server.cli(['session', 'inspect', id, '--json']);
    assert.equal(JSON.parse(stdout).session.title, text);
  });

  test('--port beats the variable, --url may end in a slash, and no proxy is used', async (t) => {
    const proxy = await listen(t, (request, response) => response.end());
    const env = { http_proxy: proxy.url, ALL_PROXY: proxy.url, MANAGED_AGENTS_API_KEY: 'key' };
    const status = async (args, MANAGED_AGENTS_URL) =>
      (await cli(['runner', 'status', ...args], { env: { ...env, MANAGED_AGENTS_URL } })).code;
    assert.equal(await status([], stack.server.url), 0);
    assert.equal(await status(['--url', `${stack.server.url}/`], proxy.url), 0);
    assert.equal(await status(['--port', stack.server.port], proxy.url), 0);
    assert.equal(await status(['--url', `localhost:${stack.server.port}`], proxy.url), 2);
    assert.deepEqual(proxy.requests, []);
  });

  test('an id cannot lead to another route', async () => {
    const { id } = await stack.api.session();
    for (const operand of [`../sessions/${id}`, `${id}?`, `${id}/.`, '.', '..'])
      assert.equal((await stack.server.cli(['session', 'delete', operand])).code, 3, operand);
  });

  test('output that cannot be written is a failure', async () => {
    const line = `"$0" list --port ${stack.server.port} > /dev/full`;
    const { code, stderr } = await execute('sh', ['-c', line, stack.server.program]);
    assert.deepEqual([code, /could not all be written/.test(stderr)], [1, true]);
  });
});

describe('against something that is not the server,', () => {
  test('it follows no redirect, and sends no anthropic-version', async (t) => {
    const other = await listen(t, (request, response) =>
      response.writeHead(307, { location: '/elsewhere' }).end(),
    );
    const { code, stderr } = await cli(['list', '--url', other.url, '--api-key', 'key']);
    assert.deepEqual([code, /not as managed-agents does/.test(stderr)], [6, true]);
    assert.deepEqual(
      other.requests.map(({ headers }) => [headers.authorization, headers['anthropic-version']]),
      [['Bearer key', undefined]],
    );
  });

  test('a slow transfer shows its progress on a terminal, and erases it', async (t) => {
    const rest = gate();
    const slow = await listen(t, async (request, response) => {
      response.writeHead(200, { 'content-length': 20 }).write('{"data":[{');
      response.end(await rest);
    });
    const piped = cli(['session', 'logs', 'x', '--url', slow.url]);
    const terminal = runOnTerminal(t, slow, ['session', 'logs', 'x']);
    await terminal.shows(/Transferred 10 bytes at .* \(50%\)/);
    rest.open('"seq":1}]}');
    assert.equal(await terminal.ended, 0);
    assert.ok(terminal.output.endsWith('\r\x1b[K{"seq":1}\r\n'));
    assert.deepEqual(await piped, { code: 0, stdout: '{"seq":1}\n', stderr: '' });
  });
});

describe('the table of commands', () => {
  /** Resolves with the help of every command that is not a group, by its words. */
  async function walk(words = []) {
    const { stdout } = await cli([...words, '--help']);
    const section = /\nCommands:\n(.*?)\n\n/s.exec(stdout)?.[1];
    if (!section) return [[words.join(' '), stdout]];
    const names = section.match(/(?<=^ {2})\S+/gm);
    return (await Promise.all(names.map((name) => walk([...words, name])))).flat();
  }

  test('gives every command help, and examples whose options exist', async () => {
    const commands = await walk();
    assert.ok(commands.length > 50);
    const { stdout: manual } = await cli(['completion', 'man']);
    for (const [words, help] of commands) {
      const [usage, examples = ''] = help.split('\nExamples:\n');
      assert.ok(examples.includes(`managed-agents ${words}`), words);
      assert.ok(manual.includes(`managed-agents ${words}`.replaceAll('-', '\\-')), words);
      for (const line of examples.split('\n').filter((text) => text.includes(` ${words} `)))
        for (const option of line.match(/(?<= )--[a-z-]+/g) ?? [])
          assert.match(usage, new RegExp(` ${option} `), `${words}: ${option}`);
    }
  });

  test('refuses a wrong command line with 2, and suggests what was meant', async () => {
    for (const [line, message] of [
      ['lisst', /Did you mean list\?/],
      ['sessions list', /Did you mean session\?/],
      ['session tial x', /Did you mean tail\?\nSee `managed-agents session --help`/],
      ['env list', /Did you mean environments\?/],
      ['frobnicate', /no command frobnicate\.\n/],
      ['list --json --api-kye=secret', /no option --api-kye\. Did you mean --api-key\?/],
      ['--json list', /before any command are those of start/],
      ['list extra', /Unexpected argument extra/],
      ['session tail', /SESSION_ID is missing/],
      ['session', /Commands:/],
      ['list --port 70000', /--port must be a number/],
      ['start --port x', /--port/],
    ]) {
      const { code, stdout, stderr } = await cli(line.split(' '));
      assert.deepEqual([code, stdout], [2, ''], line);
      assert.match(stderr, message);
    }
    assert.deepEqual(await cli(['help', 'session', 'tail']), await cli(['session', 'tail', '-h']));
  });

  test('completes commands and options in bash', async () => {
    const script = `source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
      _managed_agents; echo "\${COMPREPLY[*]}"`;
    const file = `${buildDirectory}/completion/managed-agents`;
    for (const [line, offered] of [
      ['se', 'session search settings secrets'],
      ['session t', 'tail'],
      ['session message sesn_1 --no', '--no-stream'],
      ['start --workspace ', ''],
      ['init ', ''],
    ]) {
      const words = ['managed-agents', ...line.split(' ')];
      const { stdout } = await execute('bash', ['-uc', script, file, ...words]);
      assert.equal(stdout, `${offered}\n`, line);
    }
  });

  test('makes a manual page that groff accepts', async () => {
    const page = `${buildDirectory}/managed-agents.1`;
    const { stdout, stderr } = await execute('groff', ['-man', '-ww', '-Tascii', '-P-cbou', page]);
    assert.equal(stderr, '');
    assert.match(stdout, /session tail SESSION_ID.*--after SEQ.*EXIT STATUS.*130 +Ctrl-C/s);
  });
});

test('an installation under any prefix runs from its own files', async (t) => {
  const prefix = scratchDirectory();
  fs.chmodSync(prefix, 0o755);
  const install = await execute('make', ['-C', buildDirectory, 'install', `DESTDIR=${prefix}`]);
  assert.equal(install.code, 0, install.stderr);
  const server = new Server();
  server.program = (await execute('find', [prefix, '-path', '*/bin/managed-agents'])).stdout.trim();
  t.after(() => server.stop());
  await server.start();
  assert.match(server.output, /Sandbox: +local/);
  assert.ok(server.processes('ma-runner')[0].command.startsWith(prefix));

  await server.stop();
  const { code, stderr } = await server.cli(['list']);
  assert.equal(code, 6);
  assert.match(stderr, /No server is listening at http:\S+ Run `managed-agents start`/);
  const { stdout: files } = await execute('find', [prefix]);
  assert.match(files, /man1\/managed-agents\.1$/m);
  assert.match(files, /bash-completion\/completions\/managed-agents$/m);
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
