// Agents that are kept as files.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { ownStack } from '../support/stack.mjs';

const REVIEWER = `name: Code Reviewer
model: default
system: |
  Review.
  Be kind.
mcp_servers: []
tools:
  - type: agent_toolset_20260401
    configs:
      - name: bash
        permission_policy:
          type: always_ask
skills:
  - type: custom
    skill_id: skill_example-skill
metadata:
  release: 1.10
`;

const WITH_ANCHORS = `defaults: &careful
  permission_policy: {type: always_ask}
name: Code Reviewer
model: default
system: "Review.\\nBe kind.\\n"
tools:
  - type: agent_toolset_20260401
    configs:
      - <<: *careful
        name: bash
skills: [{type: custom, skill_id: skill_example-skill}]
metadata: {release: "1.10"}
`;

test('an agent file means the same however it was saved', async (t) => {
  const { api, server } = await ownStack(t);
  server.write('agents/reviewer.yaml', REVIEWER);
  assert.deepEqual((await api.post('/v1/x/reload')).created, [
    { file: 'reviewer.yaml', agent_id: 'agent_code_reviewer' },
  ]);
  const agent = await api.get('/v1/agents/agent_code_reviewer');
  assert.deepEqual([agent.system, agent.metadata], ['Review.\nBe kind.\n', { release: '1.10' }]);
  assert.equal(agent.tools[0].configs[0].permission_policy.type, 'always_ask');
  fs.rmSync(`${server.workspace}/agents/reviewer.yaml`);

  const { name, model, system, tools, skills, metadata } = agent;
  for (const [file, content] of [
    ['r.yaml', `\ufeff${REVIEWER.replaceAll('\n', '\r\n')}`],
    ['R.YML', `---\n${REVIEWER}---\n`],
    ['r.yaml', Buffer.from(`\ufeff${REVIEWER}`, 'utf16le')],
    ['r.yaml', WITH_ANCHORS],
    [
      'r.json',
      `\ufeff${JSON.stringify({ name, model, system, tools, skills, metadata }, null, '\t')}`,
    ],
  ]) {
    server.write(`agents/${file}`, content);
    const { errors, updated } = await api.post('/v1/x/reload');
    assert.deepEqual([errors, updated], [[], []]);
    server.write(`agents/${file}`, '?');
    assert.equal((await api.post('/v1/x/reload')).errors[0].file, file, 'the file is being read');
    fs.rmSync(`${server.workspace}/agents/${file}`);
  }
});

test('a bad agent file is reported with its line while the rest load', async (t) => {
  const { server } = await ownStack(t);
  server.write('agents/a-syntax.yaml', 'name: a\nmodel: m\n system: x\n');
  server.write('agents/b-field.yaml', REVIEWER.replace('always_ask', 'sometimes'));
  server.write('agents/c-good.yaml', 'name: good\nmodel: m\n');
  server.write('agents/d-twin.yaml', 'model: m\nname: GOOD!\n');
  server.write('agents/notes.txt', 'not an agent');

  const { code, stdout, stderr } = await server.cli(['reload']);
  assert.deepEqual(
    [code, stdout],
    [1, 'Created agent_good from agents/c-good.yaml\nAgents loaded: 2\n'],
  );
  const lines = stderr.trim().split('\n');
  assert.equal(lines.length, 3);
  assert.match(lines[0], /a-syntax.yaml: line 3: mapping values are not allowed/);
  assert.match(
    lines[1],
    /b-field.yaml: line 12: tools.0.configs.0.permission_policy.type must be one of/,
  );
  assert.match(
    lines[2],
    /d-twin.yaml: line 2: name gives the id agent_good, which c-good.yaml already has/,
  );

  await server.restart();
  assert.match(server.output, /Not loaded: agents\/a-syntax.yaml: line 3/);
});

test('reload makes a version from a changed file, unless the API changed the agent too', async (t) => {
  const { api, server } = await ownStack(t);
  const path = '/v1/agents/agent_a';
  async function reload(system, ...flags) {
    server.write(
      'agents/a.yaml',
      `# saved at ${Math.random()}\nname: a\nmodel: m\nsystem: ${system}\n`,
    );
    const { code, stderr } = await server.cli(['reload', ...flags]);
    const agent = await api.get(path);
    return [
      agent.version,
      agent.system,
      code && /^Conflict: agents\/a.yaml: .*edited through the API/.test(stderr),
    ];
  }
  assert.deepEqual(await reload('one'), [1, 'one', 0]);
  assert.deepEqual(await reload('one'), [1, 'one', 0]);
  assert.deepEqual(await reload('two'), [2, 'two', 0]);
  await api.post(path, { system: 'by API' });
  assert.deepEqual(await reload('two'), [3, 'by API', 0]);
  assert.deepEqual(await reload('three'), [3, 'by API', true]);
  assert.deepEqual(await reload('by API'), [3, 'by API', 0]);
  assert.deepEqual(await reload('four'), [4, 'four', 0]);
  await api.post(path, { system: 'by API again' });
  assert.deepEqual(await reload('five', '--force'), [6, 'five', 0]);
});

test('names that a slug cannot tell apart get ids of their own, and faults get lines', async (t) => {
  const { api, server } = await ownStack(t);
  server.write('agents/a.yaml', 'name: 助手\nmodel: m\n');
  server.write('agents/b.yaml', 'name: 翻訳\nmodel: m\n');
  server.write('agents/c.json', '{\n"name": "c",\n"model": 5\n}');
  server.write('agents/d.yaml', 'name: d\nmodel: m\ntool: &unused []\n');
  const { created, errors } = await api.post('/v1/x/reload');
  assert.equal(new Set(created.map((seed) => seed.agent_id)).size, 2);
  assert.deepEqual(
    errors.map((error) => error.reason),
    ['line 3: model must be a string or an object.', 'line 3: tool is not a known field.'],
  );
});
