// Skills that are kept as folders in the workspace.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { scratchDirectory } from '../support/paths.mjs';
import { cli } from '../support/server.mjs';
import { asZip, skillOf, skillText, writeEntries } from '../support/skills.mjs';
import { ownStack } from '../support/stack.mjs';

const NOTHING = { created: [], updated: [], errors: [] };
const agentWith = (name, skill) => `name: ${name}
model: default
tools: [{ type: agent_toolset_20260401 }]
skills: [{ type: custom, skill_id: ${skill} }]
`;

test('a folder becomes a skill before agents load, and gets a version when it changes', async (t) => {
  const { api, server } = await ownStack(t);
  const root = `${server.workspace}/skills`;
  const reload = async (body) => (await api.post('/v1/x/reload', body)).skills;
  const entry = [{ file: 'code-review', skill_id: 'skill_code-review' }];
  const path = '/v1/skills/skill_code-review';
  assert.match((await api.get('/v1/skills/skill_example-skill')).description, /release notes/);

  writeEntries(root, skillOf('code-review'));
  server.write('agents/reviewer.yaml', agentWith('reviewer', 'skill_code-review'));
  await server.restart();
  await api.get('/v1/agents/agent_reviewer');
  assert.equal((await api.get('/v1/x/runtime')).skills_loaded, 2);

  writeEntries(root, [['code-review/.DS_Store', 'x']]);
  assert.deepEqual(await reload(), NOTHING);
  writeEntries(root, skillOf('code-review', 'two'));
  assert.deepEqual(await reload(), { ...NOTHING, updated: entry });
  fs.renameSync(`${root}/code-review/scripts/count`, `${root}/code-review/scripts/tally`);
  assert.match(
    (await server.cli(['reload'])).stdout,
    /^Updated skill_code-review from skills\/code-review$/m,
  );

  const files = asZip(skillOf('code-review', 'uploaded'));
  await api.sdk.beta.skills.versions.create('skill_code-review', { files });
  assert.deepEqual(await reload(), NOTHING);
  assert.equal((await api.get(path)).description, 'Says uploaded.');
  assert.equal((await api.get(`${path}/versions`)).data.length, 4);

  await api.json('DELETE', path);
  assert.deepEqual(await reload(), NOTHING);
  assert.deepEqual(await reload({ force: true }), { ...NOTHING, created: entry });
  assert.equal((await api.get(path)).description, 'Says two.');
});

test('what cannot be read is reported by name and reason, and the rest loads', async (t) => {
  const { api, server } = await ownStack(t);
  const root = `${server.workspace}/skills`;
  const saved = `\ufeff${skillText('Windows', 'Set up: hooks\n  and servers')}`.replaceAll(
    '\n',
    '\r\n',
  );
  writeEntries(root, [
    ['README.md', 'Not a skill.'],
    ['bare/SKILL.md', '# Title'],
    ['empty/notes.txt', ''],
    ...skillOf('linked'),
    ['packed.zip', ''],
    ['windows/skill.md', saved],
    ['windows2/SKILL.md', saved],
  ]);
  fs.symlinkSync('SKILL.md', `${root}/linked/more`);
  server.write('agents/lost.yaml', agentWith('lost', 'skill_bare'));

  const { code, stderr } = await server.cli(['reload']);
  assert.equal(code, 1);
  assert.deepEqual(stderr.replaceAll('Not loaded: ', '').trim().split('\n'), [
    'skills/bare: SKILL.md must start with a line of ---, then its name and description.',
    'skills/empty: The skill has no SKILL.md.',
    'skills/linked: more is a link or a special file. A skill holds only files and folders.',
    'skills/packed.zip: is not a folder. A skill is kept as skills/NAME/SKILL.md.',
    'skills/windows2: Its name gives the id skill_windows, which windows already has.',
    'agents/lost.yaml: line 4: skills.0 names the skill skill_bare, which does not exist.',
  ]);
  assert.equal(
    (await api.get('/v1/skills/skill_windows')).description,
    'Set up: hooks and servers',
  );
  await server.restart();
  assert.match(server.output, /Not loaded: skills\/bare: SKILL.md must start/);
});

test('--skills-dir names another folder', async (t) => {
  const folder = scratchDirectory();
  writeEntries(folder, skillOf('far'));
  const { api } = await ownStack(t, { args: ['--skills-dir', folder] });
  writeEntries(folder, skillOf('farther'));
  await api.post('/v1/x/reload');
  assert.deepEqual(
    (await api.get('/v1/skills')).data.map(({ id }) => id),
    ['skill_farther', 'skill_far'],
  );
  assert.equal((await api.get('/v1/x/workspace')).skillsDir, folder);
});

test('the skills of an installed template reach its agents', async (t) => {
  const stack = await ownStack(t);
  const template = scratchDirectory();
  writeEntries(template, [
    ['manifest.yaml', 'name: counter'],
    ['agents/counter.yaml', agentWith('counter', 'skill_count')],
    ...skillOf('count').map(([name, content]) => [`skills/${name}`, content]),
  ]);
  await cli(['template', 'install', template], { cwd: stack.server.workspace });
  const { created } = await stack.api.post('/v1/x/reload');
  const { id } = await stack.api.post('/v1/sessions', { agent: created[0].agent_id });
  assert.equal((await stack.api.get(`/v1/sessions/${id}/skills`)).data[0].name, 'count');
});
