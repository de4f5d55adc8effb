// A disk that loses what was not synced, fails to sync, or is full. See fragile_disk.c.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ofType, textOf } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { buildDirectory, scratchDirectory } from '../support/paths.mjs';
import { execute } from '../support/server.mjs';
import { isRoot, ownStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';
import { killEverything, seededRandom, Workload } from '../support/workload.mjs';

async function onFragileDisk(t) {
  const disk = scratchDirectory();
  const env = {
    LD_PRELOAD: `${buildDirectory}/fragile-disk.so`,
    FRAGILE_DISK: disk,
    ASAN_OPTIONS: 'verify_asan_link_order=0',
  };
  const stack = await ownStack(t, { env, crashes: true });
  const workload = new Workload(stack);
  await workload.start(4);

  async function progress() {
    const before = workload.acknowledged;
    await until(() => workload.acknowledged >= before + 6, 'work to go on');
  }
  /** Asks for a fault, and resolves once it has happened. */
  async function fault(name) {
    fs.writeFileSync(`${disk}/${name}`, '');
    await until(() => !fs.existsSync(`${disk}/${name}`));
  }
  return { disk, server: stack.server, workload, progress, fault };
}

test('a power cut takes nothing that was acknowledged or published, and repeats no command', async (t) => {
  const { disk, server, workload, progress } = await onFragileDisk(t);
  const random = seededRandom(7);
  for (let cut = 0; cut < 8; cut++) {
    await progress();
    await sleep(random(50));
    fs.writeFileSync(`${disk}/power-off`, '');
    await sleep(100); // time for anything that does not wait for the disk to run ahead of it
    await killEverything(server);

    for (const name of ['data.db', 'data.db-wal', 'data.db-shm']) {
      fs.rmSync(`${server.state}/${name}`);
      if (fs.existsSync(`${disk}/${name}`))
        fs.copyFileSync(`${disk}/${name}`, `${server.state}/${name}`);
    }
    fs.rmSync(`${disk}/power-off`);
    await server.start();
  }
  await workload.finish();
});

test('a runner or pool process that freezes with the write lock is replaced', async (t) => {
  const { server, workload, progress, fault } = await onFragileDisk(t);
  for (const name of ['ma-runner', 'ma-pool']) {
    await fault(`freeze-${name}`);
    await until(() => server.output.includes(`${name} was stopped, and is replaced`));
    await progress();
  }
  await workload.finish();
});

test('after a sync fails, the stack restarts and work goes on', async (t) => {
  const { server, workload, progress, fault } = await onFragileDisk(t);
  await progress();
  await fault('fail-sync');
  await until(() => server.output.includes('Restarting from what is on disk'));
  await progress();
  await workload.finish();
});

test(
  'a full disk gives clear errors, and work resumes when there is space',
  { skip: !isRoot && 'needs root' },
  async (t) => {
    const parent = scratchDirectory();
    assert.equal(
      (await execute('mount', ['-t', 'tmpfs', '-o', 'size=32m', 'small', parent])).code,
      0,
    );
    const stack = await ownStack(t, { parent, crashes: true });
    t.after(() => execute('umount', ['--lazy', parent]));
    const { api, model, server } = stack;
    const [answering, running] = [await api.session(), await api.session()];
    const rest = gate();
    const turns = [
      await answering.begin(model.script({ text: ['Written ', rest] })),
      await running.begin(model.script(bash('until [ -f go ]; do sleep 0.01; done; echo ran'))),
    ];
    await turns[0].next('agent.message_chunk');
    await until(() => server.processes('sleep').length);

    assert.throws(() => fs.writeFileSync(`${parent}/ballast`, Buffer.alloc(32 << 20)), {
      code: 'ENOSPC',
    });
    const error = await api.refused(507, /disk is full/, 'POST', '/v1/sessions', {
      agent: 'agent_assistant',
    });
    assert.equal(error.code, 'disk_full');
    await api.refused(503, /disk is full/, 'GET', '/v1/x/health');
    rest.open('once.');
    fs.writeFileSync(`${server.state}/sandbox/${running.id}/workspace/go`, '');
    await until(() => server.output.match(/waits for space/g)?.length === 2);
    assert.equal((await api.get('/v1/sessions')).data.length, 2);

    fs.rmSync(`${parent}/ballast`);
    assert.deepEqual(ofType(await turns[0].done, 'agent.message').map(textOf), ['Written once.']);
    assert.deepEqual(ofType(await turns[1].done, 'agent.tool_result').map(textOf), ['ran\n']);
    assert.equal((await api.get('/v1/x/health')).status, 'healthy');
    await stack.assertUsable(running);
  },
);
