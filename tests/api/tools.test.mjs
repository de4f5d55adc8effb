import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { bash, call } from '../support/model.mjs';
import { sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

const ok = (text) => ({ text, failed: false });
const write = (file_path, content) => call('write', { file_path, content });
const read = (file_path, view_range) => call('read', { file_path, view_range });
const edit = (file_path, old_string, new_string, replace_all) =>
  call('edit', { file_path, old_string, new_string, replace_all });

function assertFailed(result, pattern) {
  assert.equal(result.failed, true, result.text);
  assert.match(result.text, pattern);
}

describe('tools', () => {
  const stack = sharedStack({ config: { context_window: 1e9 } });
  const run = async (...steps) => stack.tools(await stack.api.session(), ...steps);

  test('bash keeps its directory, variables and jobs from turn to turn', async () => {
    const session = await stack.api.session();
    await stack.tools(session, bash('mkdir a; cd a; x=1; f() { echo "f$x"; }; sleep 7020 &'));
    assert.deepEqual(await stack.tools(session, bash('pwd; f; jobs -p | wc -l')), [
      ok('/workspace/a\nf1\n1\n'),
    ]);
    const restarted = await stack.tools(
      session,
      call('bash', { restart: true }),
      bash('echo "$PWD $x"'),
    );
    assert.deepEqual(restarted, [ok('bash session restarted'), ok('/workspace \n')]);
    assert.ok(!stack.server.isRunning('sleep 7020'));
  });

  test('bash puts standard error first only when the command fails', async () => {
    assert.deepEqual(
      await run(
        bash('echo err >&2; printf out'),
        bash('echo out; echo err >&2; (exit 3)'),
        bash('true'),
      ),
      [ok('out\nerr\n'), { text: 'Exit code 3\nerr\nout\n', failed: true }, ok('(no output)')],
    );
  });

  test('no command can break the shell for the next one', async () => {
    for (const command of [
      'echo "open',
      'cat <<EOF\nopen',
      'continue',
      'break',
      'exit 4',
      'set -e; false',
      'exec sleep 0',
      'read() { :; }; printf() { :; }; IFS=x',
      'exec 10>a 11>b; echo 0 >&11',
      'ulimit -n 32',
    ]) {
      assert.deepEqual(
        (await run(bash(command), bash('sleep 0.01; echo next')))[1],
        ok('next\n'),
        command,
      );
    }
  });

  test('after set -e the shell ends where bash would, and not elsewhere', async () => {
    const results = await run(
      bash('set -ea; x=kept; [ -f none ] && echo no'),
      bash('echo $x; env | grep -c __command || true'),
      bash('false; echo unreached'),
    );
    assert.deepEqual(results.slice(0, 2), [{ text: 'Exit code 1', failed: true }, ok('kept\n0\n')]);
    assertFailed(results[2], /^The shell exited with code 1[^\n]*$/);
  });

  test('a command that would wait for a person does not', async () => {
    const results = await run(
      bash('cat'),
      bash('read -r line < /dev/tty'),
      bash('git init -q . && git commit --allow-empty'),
      bash('echo next'),
    );
    assert.deepEqual(
      results.map((result) => result.failed),
      [false, true, true, false],
    );
    assert.match(results[2].text, /empty commit message/);
  });

  test('a background job that keeps printing does not hold a call up', async () => {
    const [started, next] = await run(
      bash('(while :; do echo x; sleep 0.01; done) & echo started'),
      bash('echo next'),
    );
    assert.match(started.text, /started/);
    assert.match(next.text, /next/);
  });

  test('a timeout keeps the output so far and leaves no process behind', async () => {
    const session = await stack.api.session();
    await stack.tools(session, bash("(trap '' TERM; setsid sleep 7021) & :"));
    await until(() => stack.server.isRunning('sleep 7021'));
    const [result] = await stack.tools(session, bash('echo so far; wait', { timeout_ms: 1000 }));
    assertFailed(result, /timed out after 1000 ms.*\nso far\n/);
    assert.ok(!stack.server.isRunning('sleep 7021'));
  });

  test('output that is not text becomes text, and loses its terminal controls', async () => {
    assert.deepEqual(await run(bash(String.raw`printf 'a\0b\xff\e[31mred\e[0m\a!'`)), [
      ok('a\ufffdb\ufffdred!'),
    ]);
  });

  test('long output is cut between characters and kept in a file', async () => {
    const [cut, kept] = await run(
      bash("yes 😀 | tr -d '\\n' | head -c 400000"),
      bash('wc -c < /tmp/output-1.txt'),
    );
    assert.equal(
      cut.text,
      `${'😀'.repeat(30_000)}\n[The output is cut here. It is 400000 bytes long; /tmp/output-1.txt holds all of it.]`,
    );
    assert.deepEqual(kept, ok('400000\n'));
  });

  test('write and read carry a file exactly, and read takes a range', async () => {
    const results = await run(
      write('a/b/c.txt', 'one\r\ntwö\nthree'),
      read('/workspace/a/b/c.txt'),
      read('a/b/c.txt', [2, 2]),
      read('a/b/c.txt', [2, -1]),
    );
    assert.deepEqual(results, [
      ok('wrote 15 bytes to a/b/c.txt'),
      ok('one\r\ntwö\nthree'),
      ok('twö\n'),
      ok('twö\nthree'),
    ]);
    const big = 'x'.repeat(5_000_000);
    assert.deepEqual(
      (await run(write('big', `${big}\0`), bash('wc -c < big')))[1],
      ok('5000001\n'),
    );
  });

  test('read explains what it cannot read', async () => {
    const [, ...results] = await run(
      bash(String.raw`seq 100000 > long; mkfifo pipe; printf '\xff' > binary`),
      ...['missing', '.', 'pipe', 'binary', 'long'].map((path) => read(path)),
      read('long', [100_002, 100_003]),
      read('long', [99_999, 0]),
    );
    [
      /No such file/,
      /directory/,
      /not a regular file/,
      /not UTF-8/,
      /view_range/,
      /ends before/,
    ].forEach((pattern, i) => assertFailed(results[i], pattern));
    assert.deepEqual(results.at(-1), ok('99999\n100000\n'));
  });

  test('edit needs one match unless told otherwise, and keeps modes and links', async () => {
    const [, none, two, all, after] = await run(
      bash("printf 'a a\\n' > real; chmod 755 real; ln -s real link"),
      edit('link', 'b', 'c'),
      edit('link', 'a', 'b'),
      edit('link', 'a', '$&a', true),
      bash('stat -c "%a %F" real link; cat real; ls -A'),
    );
    assertFailed(none, /not found/);
    assertFailed(two, /appears 2 times/);
    assert.deepEqual(all, ok('edited link (2 replacement(s))'));
    assert.deepEqual(after, ok('755 regular file\n777 symbolic link\n$&a $&a\nlink\nreal\n'));
  });

  test("edit matches across CRLF, and keeps each line's ending", async () => {
    const results = await run(
      write('f', 'a\r\nb\r\nc\nd\n'),
      edit('f', 'a\nb', 'a\nx'),
      edit('f', 'd', 'd\ne'),
      read('f'),
    );
    assert.deepEqual(results.at(-1), ok('a\r\nx\r\nc\nd\ne\n'));
  });

  test('glob lists files, newest first, and passes over what is hidden', async () => {
    const glob = (pattern, path) => call('glob', { pattern, path });
    const [, ...results] = await run(
      bash(`mkdir -p src/deep .git node_modules .hid; i=0
        for f in a.c src/b.c src/deep/c.h .d.c .git/e.c node_modules/f.c .hid/g.c 'x(1).txt'; do touch -d @$((i += 1)) "$f"; done`),
      glob('**/*.{c,h}'),
      glob('*.c'),
      glob('[a-b].?', 'src'),
      glob('src/**'),
      glob('.hid/*'),
      glob('x(1).*'),
      glob('*.rs'),
      glob('/etc/*'),
    );
    assertFailed(results.pop(), /below `path`/);
    assert.deepEqual(
      results.map(({ text }) => text.replaceAll('/workspace/', '').split('\n')),
      [
        ['src/deep/c.h', 'src/b.c', 'a.c'],
        ['a.c'],
        ['src/b.c'],
        ['src/deep/c.h', 'src/b.c'],
        ['.hid/g.c'],
        ['x(1).txt'],
        ['no matches'],
      ],
    );
  });

  test('glob and grep say when they leave something out', async () => {
    const [, files, lines] = await run(
      bash('touch $(seq 300); seq 100000 > 1'),
      call('glob', { pattern: '*' }),
      call('grep', { pattern: '\\d' }),
    );
    assert.match(files.text, /newest 200 of 300\.]$/);
    assert.match(lines.text, /matches are cut here/);
  });

  test('grep gives path, line and text, and passes over binaries', async () => {
    const [, all, one, none, invalid] = await run(
      bash(
        String.raw`mkdir .git; printf 'x\r\nfoo 12\r\n' | tee a .git/b > c; printf 'foo 1\0' > binary`,
      ),
      call('grep', { pattern: 'foo \\d+$' }),
      call('grep', { pattern: '(?i)FOO', path: 'c' }),
      call('grep', { pattern: 'bar' }),
      call('grep', { pattern: '(' }),
    );
    assert.deepEqual(
      [all, one, none],
      [
        ok('/workspace/a:2:foo 12\n/workspace/c:2:foo 12'),
        ok('/workspace/c:2:foo 12'),
        ok('no matches'),
      ],
    );
    assertFailed(invalid, /pattern is not valid/);
  });

  test('a call with wrong arguments, or to no tool, tells the model why', async () => {
    const [missing, unknown] = await run(call('read', { path: 'a' }), call('no such.tool', {}));
    assertFailed(missing, /path is not a known field/);
    assertFailed(unknown, /no such tool/);
  });

  test('calls that change files run in the order they were made', async () => {
    const calls = [
      write('f', '1'),
      read('f'),
      read('f'),
      edit('f', '1', '2'),
      bash('cat f; echo 3 > f'),
      read('f'),
    ].flatMap((step) => step.calls);
    assert.deepEqual(
      (await run({ calls })).slice(1).map(({ text }) => text),
      ['1', '1', 'edited f (1 replacement(s))', '2', '3\n'],
    );
  });
});
