// Times uploads, downloads, reloads and first use, for a small skill and for one at the limits.
//
//   node tests/bench/skills.mjs
import { randomBytes } from 'node:crypto';
import Anthropic from '@anthropic-ai/sdk';
import { Api } from '../support/api.mjs';
import { bash, ScriptedModel } from '../support/model.mjs';
import { generateSchemas } from '../support/schemas.mjs';
import { Server } from '../support/server.mjs';
import { asZip, choiceOf, skillOf, writeEntries } from '../support/skills.mjs';

await generateSchemas();
const model = await new ScriptedModel().start();
const server = await new Server({
  model: { provider: 'openai_compatible', base_url: model.url, id: 'scripted' },
}).start();
const api = new Api(server);
const { skills } = new Anthropic({ baseURL: server.url, apiKey: 'unused' }).beta;

async function report(name, rounds, work) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await work(round);
    times.push(performance.now() - start);
  }
  console.log(`  ${name}: ${times.sort((a, b) => a - b)[rounds >> 1].toFixed(1)} ms`);
}

async function reportTurns(rounds, choices) {
  const sessions = [];
  while (sessions.length < rounds) sessions.push(await api.session({ skills: choices }));
  for (const turn of ['first', 'second'])
    await report(`A session's ${turn} turn with a command`, rounds, (round) =>
      sessions[round].say(model.script(bash('true'))),
    );
}

console.log('No skill');
await reportTurns(21, []);
for (const [name, count, bytes, rounds] of [
  ['small', 18, 5_000, 21],
  ['large', 9_998, 10_000, 3],
]) {
  const entries = skillOf(name);
  for (let index = 0; index < count; index++)
    entries.push([`${name}/${index % 100}/${index}`, randomBytes(bytes / 2).toString('hex')]);
  const files = asZip(entries);
  const skill = await skills.create({ files });
  const folder = `${server.workspace}/skills`;
  writeEntries(folder, entries);
  await api.post('/v1/x/reload');

  console.log(`${entries.length} files of ${bytes} bytes`);
  await report('Upload a zip with the official SDK', rounds, () => skills.create({ files }));
  await report('Upload the folder with the CLI', rounds, async () => {
    const { code, stderr } = await server.cli(['skills', 'upload', `${folder}/${name}`]);
    if (code) throw new Error(stderr);
  });
  await report('Download a zip', rounds, async () =>
    (await skills.versions.download('latest', { skill_id: skill.id })).arrayBuffer(),
  );
  await report('Reload, with the folder unchanged', rounds, () => api.post('/v1/x/reload'));
  await reportTurns(rounds, [choiceOf(skill)]);
}

const zeros = Buffer.alloc(200 << 20);
const bomb = asZip([...skillOf('bomb'), ['bomb/zeros', zeros]]);
console.log('A zip of 200 MiB of zeros');
await report('Refuse it', 21, () => skills.create({ files: bomb }).catch(() => {}));

await server.stop();
model.stop();
