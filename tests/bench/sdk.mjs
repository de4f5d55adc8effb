// Times the TypeScript SDK against the same requests made with fetch alone, turn about.
//
//   node tests/bench/sdk.mjs
import { ScriptedModel } from '../support/model.mjs';
import { collect, sdk } from '../support/sdk.mjs';
import { Server } from '../support/server.mjs';

const model = await new ScriptedModel().start();
const settings = { provider: 'openai_compatible', base_url: model.url, id: 'scripted' };
const server = await new Server({ model: settings }).start();
const client = new sdk.ManagedAgentsClient({ baseUrl: server.url });

const agent = 'agent_assistant';
const send = (path, body) =>
  fetch(server.url + path, body && { method: 'POST', body: JSON.stringify(body) });
const json = async (path, body) => (await send(path, body)).json();
const newSession = async () => (await json('/v1/sessions', { agent })).id;

async function turn(id) {
  const text = await (await send(`/v1/sessions/${id}/messages`, { content: 'Hello' })).text();
  return Array.from(text.matchAll(/^data: (.*)$/gm), ([, data]) => JSON.parse(data));
}

async function compare(name, rounds, bySdk, byFetch, prepare = () => {}) {
  const times = [[], []];
  for (let round = 0; round < 2 * rounds; round++) {
    const prepared = await prepare();
    const start = performance.now();
    await [bySdk, byFetch][round % 2](prepared);
    times[round % 2].push(performance.now() - start);
  }
  const [ours, plain] = times.map((list) => list.sort((a, b) => a - b)[rounds >> 1]);
  const ratio = (ours / plain).toFixed(2);
  console.log(`${name}: ${ours.toFixed(2)} ms, fetch ${plain.toFixed(2)} ms, ratio ${ratio}`);
}

try {
  const chat = (id) => collect(client.sessions.chat(id, 'Hello'));
  await compare(
    'Get an agent',
    2000,
    () => client.agents.get(agent),
    () => json(`/v1/agents/${agent}`),
  );
  await compare('Create a session', 500, () => client.sessions.create({ agent }), newSession);
  await compare(
    'List 1,000 sessions',
    50,
    () => client.sessions.list({ limit: 1000 }),
    () => json('/v1/sessions?limit=1000'),
  );
  await compare('A short turn', 100, chat, turn, newSession);
  model.fallback = {
    text: Array(20_000).fill('Fifty characters of a reply that is one megabyte. '),
  };
  await compare('A reply of 1 MB', 10, chat, turn, newSession);
} finally {
  await server.stop();
  model.stop();
}
