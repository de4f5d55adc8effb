// Times snapshots of a 20,000-file tree, restores and forks, as a client sees them.
//
//   node tests/bench/snapshots.mjs
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { bash, ScriptedModel } from '../support/model.mjs';
import { Server } from '../support/server.mjs';
import { loseSandbox } from '../support/snapshots.mjs';

const model = await new ScriptedModel().start();
const settings = { provider: 'openai_compatible', base_url: model.url, id: 'scripted' };
const server = await new Server({ model: settings }).start();

const send = (path, body) =>
  fetch(`${server.url}/v1/sessions${path}`, body && { method: 'POST', body: JSON.stringify(body) });
const json = async (path, body) => (await send(path, body)).json();
const create = () => json('', { agent: 'agent_assistant' });
const say = async ({ id }, content) => (await send(`/${id}/messages`, { content })).text();
const run = (session, command) => say(session, model.script(bash(command)));

async function settle({ id }) {
  for (; ; await sleep(2)) {
    const { status, problem } = await json(`/${id}/snapshots/latest`);
    if (status !== 'pending') return assert.equal(status, 'complete', problem);
  }
}

async function time(name, rounds, prepare, act) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    await prepare(round);
    const start = performance.now();
    await act(round);
    times.push(performance.now() - start);
  }
  console.log(`${name}: ${times.sort((a, b) => a - b)[rounds >> 1].toFixed(1)} ms`);
}

/** From the end of the turn's stream until its snapshot is complete. */
const timeSnapshot = (name, rounds, session, command) =>
  time(
    name,
    rounds,
    (round) => run(session, command(round)),
    () => settle(session),
  );
const nothing = () => {};

try {
  const [empty, tree, big, long] = await Promise.all([create(), create(), create(), create()]);
  const fill = `for d in $(seq 200); do mkdir d$d; for f in $(seq 100); do
    printf "$d $f %02000d" > d$d/$f.txt; done; done`;

  await timeSnapshot('An empty workspace', 21, empty, () => 'true');
  await timeSnapshot('20,000 files, the first time', 1, tree, () => fill);
  await timeSnapshot('With no change', 11, tree, () => 'true');
  await timeSnapshot('With one change', 11, tree, (round) => `echo ${round} >> d7/7.txt`);
  await timeSnapshot('A file of 500 MB', 1, big, () => 'head -c 500000000 /dev/urandom > big');
  await time('List a directory', 21, nothing, () =>
    json(`/${tree.id}/snapshots/latest/files?directory=d7`),
  );
  await time('Restore one change', 5, nothing, async (round) => {
    await json(`/${tree.id}/snapshots/${15 + round}/restore`, {});
    await settle(tree);
  });
  await time(
    'Recover all 20,000',
    1,
    () => loseSandbox(server, tree),
    () => run(tree, 'true'),
  );
  await settle(tree);

  const fork = async ({ id }) => assert.ok((await json(`/${id}/fork`, {})).forked_from);
  await time('Fork a short session', 21, nothing, () => fork(empty));
  await time('Fork with 20,000 files', 3, nothing, () => fork(tree));
  for (let turn = 0; turn < 1000; turn++) await say(long, 'Hello');
  await time('Fork after 1,000 turns', 3, nothing, () => fork(long));
} finally {
  await server.stop();
  model.stop();
}
