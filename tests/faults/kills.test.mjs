// SIGKILL at random moments under load. KILLS and SEED choose a longer or another campaign.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { bash } from '../support/model.mjs';
import { isAlive } from '../support/processes.mjs';
import { ownStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';
import { kill, killEverything, seededRandom, Workload } from '../support/workload.mjs';

const KILLS = Number(process.env.KILLS ?? 60);
const SEED = Number(process.env.SEED ?? 1);
const VICTIMS = [
  'ma-runner',
  'ma-runner',
  'ma-pool',
  'ma-relay',
  'nginx',
  'ma-launcher',
  'managed-agents',
  'everything',
];

test(`${KILLS} kills from seed ${SEED} lose nothing, repeat nothing and leave nothing behind`, async (t) => {
  const stack = await ownStack(t, { crashes: true, config: { context_window: 1e9 } });
  const { server } = stack;
  const random = seededRandom(SEED);
  const workload = new Workload(stack);
  const everSeen = new Map();
  const keeper = await stack.api.session();
  await stack.tools(keeper, bash('setsid sleep 7777 &'));
  const background = await until(() => server.processes('sleep')[0]);
  await workload.start(6);

  for (let kills = 0; kills < KILLS; kills++) {
    await sleep(random(250));
    const victim = VICTIMS[random(VICTIMS.length)];
    for (const entry of server.processes()) everSeen.set(`${entry.pid} ${entry.started}`, entry);
    if (victim === 'everything') {
      await killEverything(server);
      await server.start();
    } else if (victim === 'managed-agents') {
      await server.restart('SIGKILL');
    } else {
      const candidates = await until(
        () => server.processes(victim).length && server.processes(victim),
      );
      kill(candidates[random(candidates.length)].pid, 'SIGKILL');
    }
    if (!['ma-pool', 'ma-relay', 'nginx'].includes(victim))
      await until(() => !isAlive(background), 'a background process to end with its runner');
  }

  const totals = await workload.finish();
  await until(() => ![...everSeen.values()].some(isAlive), 'every process to be gone');
  assert.ok(totals.messages > KILLS / 2 && totals.cut > 0, 'the kills met work in progress');
  t.diagnostic(JSON.stringify(totals));
});
