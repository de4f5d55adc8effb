// Files in, results out: an upload, a skill, a memory store and an output, in one session.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { errorsOf, ofType, textOf, userMessage } from '../support/api.mjs';
import { bash, call } from '../support/model.mjs';
import { asParts, choiceOf, skillText } from '../support/skills.mjs';
import { ownStack } from '../support/stack.mjs';

const SALES = '\ufeffregion,amount\r\nnorth,120\r\nsüd,75\r\nnorth,30\r\n';
const SCRIPT = `#!/bin/bash
declare -A totals
while IFS=$',\\r' read -r region amount; do ((totals[$region] += amount)); done < <(tail -n +2 "$1")
for region in "\${!totals[@]}"; do echo "- $region: \${totals[$region]}"; done | sort
`;
const REPORT = '- north: 150\n- süd: 75\n';

async function runTurn({ sessions }, id, text) {
  const stream = await sessions.events.stream(id);
  await sessions.events.send(id, { events: [userMessage(text)] });
  const events = [];
  for await (const event of stream) {
    events.push(event);
    if (event.type === 'session.status_idle') break;
  }
  assert.deepEqual(errorsOf(events), []);
  assert.equal(events.at(-1).stop_reason.type, 'end_turn');
  const results = ofType(events, 'agent.tool_result');
  for (const result of results) assert.equal(result.is_error, false, textOf(result));
  return results.map(textOf);
}

async function download({ files }, sessionId) {
  const { data } = await files.list({ scope_id: sessionId });
  const read = async ({ id, filename }) => [filename, await (await files.download(id)).text()];
  return Object.fromEntries(await Promise.all(data.map(read)));
}

test('through the official SDK, an agent turns an upload into a report and a memory', async (t) => {
  const { api, model } = await ownStack(t);
  const { beta } = api.sdk;
  const file = await beta.files.upload({ file: new File([SALES], 'sales.csv') });
  const skill = await beta.skills.create({
    files: asParts([
      ['totals/SKILL.md', skillText('totals', 'Sums sales by region.')],
      ['totals/scripts/count', SCRIPT],
    ]),
  });
  const store = await beta.memoryStores.create({ name: 'Ledger' });
  const agent = await beta.agents.create({
    name: 'Analyst',
    model: 'claude-opus-5-6',
    tools: [{ type: 'agent_toolset_20260401' }],
    skills: [choiceOf(skill)],
  });
  const environment = await beta.environments.create({ name: 'plain' });
  const session = await beta.sessions.create({
    agent: agent.id,
    environment_id: environment.id,
    resources: [
      { type: 'file', file_id: file.id, mount_path: '/sales.csv' },
      { type: 'memory_store', memory_store_id: store.id },
    ],
  });
  const [sales, ledger] = session.resources.map(({ mount_path }) => mount_path);

  const [csv, instructions] = await runTurn(
    beta,
    session.id,
    model.script(
      call('read', { file_path: sales }),
      call('read', { file_path: '/mnt/skills/totals/SKILL.md' }),
      bash(`skills/totals/scripts/count ${sales} | tee draft > /mnt/session/outputs/report.md`),
      bash(`head -1 draft > ${ledger}/best.md`),
    ),
  );
  for (const told of [sales, ledger, 'Sums sales by region.'])
    assert.ok(model.requests[0].system.includes(told), told);
  assert.match(csv, /süd,75/);
  assert.match(instructions, /Run scripts\/count/);
  assert.deepEqual(await download(beta, session.id), { 'report.md': REPORT });
  const { data: versions } = await beta.memoryStores.memoryVersions.list(store.id, {
    view: 'full',
  });
  assert.deepEqual(
    versions.map(({ path, content, created_by }) => [path, content, created_by.session_id]),
    [['/best.md', '- north: 150\n', session.id]],
  );

  await t.test('and a fork has all of it, when what it came from is deleted', async () => {
    const fork = await api.post(`/v1/sessions/${session.id}/fork`);
    await beta.sessions.delete(session.id);
    await beta.files.delete(file.id);
    await beta.skills.delete(skill.id);
    const all = `skills/totals/scripts/count ${sales}; cat draft ${ledger}/best.md`;
    await runTurn(beta, fork.id, model.script(bash(`(${all}) > /mnt/session/outputs/all.md`)));
    assert.deepEqual(await download(beta, fork.id), {
      'all.md': `${REPORT}${REPORT}- north: 150\n`,
    });
  });
});
