// Times whole runs of the command line, from spawn to exit, against a server on loopback.
//
//   node tests/bench/cli.mjs [--peer 'COMMAND']
//
// COMMAND is another client, which is run with `list --port N` after it against the same server.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { execute, Server } from '../support/server.mjs';
import { ScriptedModel } from '../support/model.mjs';

const [ROUNDS, AGENTS, TURNS] = [51, 1000, 1000];
const { values: options } = parseArgs({ options: { peer: { type: 'string' } } });

async function time(label, [file, ...args], expected, rounds = ROUNDS) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    const { code, stdout, stderr } = await execute(file, args, { maxBuffer: 1 << 28 });
    times.push(performance.now() - start);
    assert.equal(code, 0, stderr);
    assert.match(stdout, expected);
  }
  const median = times.sort((a, b) => a - b)[Math.floor(rounds / 2)];
  console.log(`| ${label} | ${median.toFixed(1)} |`);
}

const model = await new ScriptedModel().start();
const server = await new Server({
  model: { provider: 'openai_compatible', base_url: model.url, id: 'scripted' },
}).start();
const port = ['--port', server.port];
const command = (line) => [server.program, ...line.split(' '), ...port];
const post = async (path, body) => {
  const response = await fetch(server.url + path, { method: 'POST', body: JSON.stringify(body) });
  assert.equal(response.status, 200);
  return response.text();
};

try {
  console.log('| Command | Median, ms |\n|---|--:|');
  await time('`true`, the cost of any spawn', ['true'], /^$/);
  await time('`--version`', [server.program, '--version'], /managed-agents/);
  await time('`list`', command('list'), /agent_assistant/);
  if (options.peer)
    await time("The peer's `list`", [...options.peer.split(' '), 'list', ...port], /assistant/, 11);
  await time('`session create`', command('session create'), /^sesn_/);
  await time('`chat -m`, a whole turn', command('chat -m hello'), /^done/);
  await time('`doctor`', command('doctor'), /^ok +isolation/m, 11);

  for (let count = 1; count < AGENTS; count++)
    await post('/v1/agents', { name: `agent ${count}`, model: 'default' });
  await time(`\`list\` of ${AGENTS} agents`, command('list'), /agent 999/, 11);

  const { id } = JSON.parse(await post('/v1/sessions', { agent: 'agent_assistant' }));
  for (let turn = 0; turn < TURNS; turn++) {
    await post(`/v1/sessions/${id}/messages`, { content: `Turn ${turn}` });
    model.requests.length = 0;
  }
  await time(`\`session logs\` of ${TURNS} turns`, command(`session logs ${id}`), /Turn 999/, 11);
} finally {
  await server.stop();
  model.stop();
}
