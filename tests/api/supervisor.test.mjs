import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { ofType, textOf } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { scratchDirectory } from '../support/paths.mjs';
import { isAlive } from '../support/processes.mjs';
import { cli } from '../support/server.mjs';
import { isRoot, ownStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

test('a busy port and a second start in one workspace each get the fix', async (t) => {
  const { server, api } = await ownStack(t);
  const busy = await cli(['start', '-p', server.port, '-w', scratchDirectory()]);
  assert.deepEqual([busy.code, busy.stdout], [5, '']);
  assert.match(busy.stderr, new RegExp(`Port ${server.port} is in use.*--port`));
  const second = await cli(['start', '-p', '0', '-w', server.workspace]);
  assert.equal(second.code, 5);
  assert.match(
    second.stderr,
    new RegExp(`already running.*kill ${server.process.pid}.*--workspace`),
  );
  await api.get('/v1/x/health');
});

test('without user namespaces the server names the fix, and runs no tool', async (t) => {
  // A user namespace in which no further one can be made.
  const forbid = [
    'bwrap',
    '--unshare-user',
    '--disable-userns',
    '--die-with-parent',
    '--dev-bind',
    '/',
    '/',
  ];
  const env = { MANAGED_AGENTS_API_KEY: 'from outside that namespace' };
  const stack = await ownStack(t, { wrapper: forbid, uid: isRoot ? 4343 : undefined, env });
  stack.api.key = env.MANAGED_AGENTS_API_KEY;
  assert.match(stack.server.output, /Sandbox: +none.*apparmor_restrict_unprivileged_userns/);
  const marker = `${stack.server.workspace}/escaped`;
  const [result] = await stack.tools(await stack.api.session(), bash(`touch ${marker}`));
  assert.match(result.text, /not run.*user namespaces/);
  assert.ok(result.failed && !fs.existsSync(marker));
});

for (const signal of ['SIGTERM', 'SIGINT', 'SIGKILL']) {
  test(`${signal} leaves no process or runtime file behind, and loses nothing`, async (t) => {
    const stack = await ownStack(t, { crashes: true });
    const { server } = stack;
    const session = await stack.api.session();
    await stack.tools(session, bash('echo kept > file; setsid sleep 7030 &'));
    await until(() => server.isRunning('sleep 7030'));
    const [events, processes] = [await session.events(), server.processes()];
    const [runtime] = /\/tmp\/managed-agents-\w+/.exec(
      processes.map((entry) => entry.command).join(),
    );

    assert.equal(await server.stop(signal), signal === 'SIGKILL' ? null : 0);
    await until(() => !processes.some(isAlive));
    assert.ok(!fs.existsSync(runtime));

    await server.start();
    assert.deepEqual(await session.events(), events);
    assert.match(
      (await stack.tools(session, bash('cat file')))[0].text,
      /^\[The earlier shell had ended.*\]\nkept\n$/,
    );
  });
}

test('SIGKILL leaves no bubblewrap behind that had not yet tied itself to its parent', async (t) => {
  const directory = scratchDirectory('/var/tmp'); // a sandbox's user has to reach it
  fs.chmodSync(directory, 0o755);
  const script = '#!/bin/sh\nsleep 7032 <&- >&- 2>&- &\nexit 1\n';
  fs.writeFileSync(`${directory}/bwrap`, script, { mode: 0o755 });
  const env = { PATH: `${directory}:${process.env.PATH}` };
  const { server } = await ownStack(t, { env, crashes: true });
  const stray = await until(() => server.processes('sleep')[0]);
  await server.stop('SIGKILL');
  await until(() => !isAlive(stray));
});

for (const signal of ['SIGKILL', 'SIGSTOP']) {
  test(`each process that gets ${signal} is replaced`, async (t) => {
    const stack = await ownStack(t, { crashes: true });
    const { server } = stack;
    const session = await stack.api.session();
    for (const name of ['nginx', 'ma-pool', 'ma-relay', 'ma-runner']) {
      const old = server.processes(name);
      for (const { pid, parent } of old)
        if (parent === server.process.pid) process.kill(pid, signal);
      await until(() => !old.some(isAlive));
      await until(() => stack.api.get('/v1/x/health').catch(() => false));
      assert.ok((await stack.tools(session, bash(`echo ${name}`)))[0].text.endsWith(`${name}\n`));
    }
  });
}

test('a runner whose launcher is stuck is replaced, and the turn ends', async (t) => {
  const stack = await ownStack(t, { crashes: true });
  const [launcher] = stack.server.processes('ma-launcher');
  process.kill(launcher.pid, 'SIGSTOP');
  const session = await stack.api.session();
  await session.say(stack.model.script(bash('true')));
  await until(() => !isAlive(launcher));
  assert.match((await stack.tools(session, bash('echo again')))[0].text, /again\n$/);
});

test('a command that a crash cut off is reported, never run again, and the turn goes on', async (t) => {
  const stack = await ownStack(t, { crashes: true });
  const session = await stack.api.session();
  const turn = await session.begin(
    stack.model.script(bash('echo ran >> log; sleep 7031'), bash('cat log')),
  );
  await until(() => stack.server.isRunning('sleep 7031'));
  process.kill(stack.server.processes('ma-runner')[0].pid, 'SIGKILL');

  const [cut, log] = ofType(await turn.done, 'agent.tool_result').map(textOf);
  assert.match(cut, /interrupted by a restart/);
  assert.match(log, /A new shell.*\nran\n$/);
  await until(() => !stack.server.isRunning('sleep 7031'));
});

test('the state is private, and a workspace that was moved still works', async (t) => {
  const stack = await ownStack(t);
  const { server } = stack;
  const session = await stack.api.session();
  await stack.tools(session, bash('echo kept > file'));
  for (const name of ['.', 'data.db', 'data.db-wal', 'sandbox', 'logs/runtime.log']) {
    assert.equal(fs.statSync(`${server.state}/${name}`).mode & 0o077, 0, name);
  }
  await server.stop();
  const moved = `${scratchDirectory()}/with space/${'deep'.repeat(40)}`;
  fs.mkdirSync(moved, { recursive: true });
  fs.renameSync(server.workspace, moved);
  server.workspace = moved;
  await server.start();
  assert.match(
    (await stack.tools(session, bash('cat file')))[0].text,
    /^\[The earlier shell had ended.*\]\nkept\n$/,
  );
});
