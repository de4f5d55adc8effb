import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { errorsOf } from '../support/api.mjs';
import { scratchDirectory, sourceRoot } from '../support/paths.mjs';
import { cli } from '../support/server.mjs';
import { sharedStack } from '../support/stack.mjs';

const BUILT_IN = fs.readdirSync(path.join(sourceRoot, 'conf/templates'));
const AGENT = 'name: triage\r\nmodel: default\r\n';
const TRIAGE = {
  'manifest.yaml':
    '\uFEFFname: Triage\r\ndescription: Sorts bugs\r\nversion: 1.0\r\nlicense: MIT\r\n',
  'agents/triage.yaml': AGENT,
  'skills/sort/SKILL.md': '---\ndescription: Sorts.\n---\n',
  'skills/sort/data/blob.bin': '\0\x01\0',
};

function folderOf(files, root = scratchDirectory()) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(`${root}/${name}`), { recursive: true });
    fs.writeFileSync(`${root}/${name}`, content);
  }
  return root;
}

const filesOf = (root) =>
  Object.fromEntries(
    fs
      .readdirSync(root, { recursive: true })
      .filter((name) => fs.lstatSync(`${root}/${name}`).isFile())
      .map((name) => [name, fs.readFileSync(`${root}/${name}`, 'utf8')]),
  );

const without = (files, name) =>
  Object.fromEntries(Object.entries(files).filter(([key]) => key !== name));

const template = (cwd, ...args) => cli(['template', ...args], { cwd });

async function json(cwd, ...args) {
  const { code, stdout, stderr } = await template(cwd, ...args, '--json');
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

describe('built-in templates', () => {
  const stack = sharedStack();

  test('each is served, and its agent can be created and takes a turn', async () => {
    const { data } = await stack.api.get('/v1/x/templates');
    assert.deepEqual(
      data.map(({ id }) => id).sort(),
      BUILT_IN.map((name) => `template_${name.replaceAll('-', '_')}`).sort(),
    );
    for (const { id, summary, description, tags, agent } of data) {
      assert.ok(summary && description && tags.length, id);
      const session = await stack.api.session(agent);
      assert.deepEqual(errorsOf(await session.say('Hello')), []);
      assert.equal((await session.read()).agent.system, agent.system);
    }
  });

  test('each is listed, and installs as an agent file that loads', async () => {
    const { workspace } = stack.server;
    const names = (await json(workspace, 'list')).map(({ name }) => name);
    assert.deepEqual(names.sort(), BUILT_IN.sort());
    for (const name of names) await json(workspace, 'install', name);
    const { created, errors } = await stack.api.post('/v1/x/reload');
    assert.deepEqual([created.length, errors], [names.length, []]);
  });
});

test('install copies byte for byte, and overwrites only with --force', async () => {
  const source = folderOf({ ...TRIAGE, 'README.md': 'no', 'skills/.DS_Store': 'no' });
  fs.chmodSync(`${source}/skills/sort/data/blob.bin`, 0o755);
  const cwd = folderOf({ 'agents/triage.yaml': 'mine' });
  const files = without(TRIAGE, 'manifest.yaml');
  assert.deepEqual((await json(cwd, 'install', source)).skipped, ['agents/triage.yaml']);
  assert.deepEqual(filesOf(cwd), { ...files, 'agents/triage.yaml': 'mine' });
  fs.accessSync(`${cwd}/skills/sort/data/blob.bin`, fs.constants.X_OK);
  await json(cwd, 'install', source, '--force');
  assert.deepEqual(filesOf(cwd), files);
});

test('a name is looked up in ./templates before the built-in ones, or in --repo', async () => {
  const cwd = scratchDirectory();
  folderOf(TRIAGE, `${cwd}/templates/blank-agent`);
  folderOf({ 'manifest.yaml': 'tags: []' }, `${cwd}/templates/broken`);
  const { stdout, stderr } = await template(cwd, 'list');
  assert.deepEqual(stdout.match(/^blank-agent.*/gm), [
    'blank-agent\ttemplates/blank-agent\tSorts bugs',
  ]);
  assert.match(stderr, /broken\/manifest.yaml: name is required/);
  assert.ok((await json(cwd, 'install', 'blank-agent')).written.includes('agents/triage.yaml'));

  const [other, repo] = [scratchDirectory(), `--repo=${cwd}/templates`];
  assert.equal((await json(other, 'list', repo)).length, 1);
  assert.equal((await template(other, 'install', 'coding-agent', repo)).code, 3);
  assert.equal((await json(other, 'install', 'blank-agent', repo)).written.length, 3);
  assert.match((await template(other, 'install', 'nothing')).stderr, /no template nothing/);
  assert.match((await template(other, 'list', '--repo=a/b')).stderr, /Nothing is downloaded/);
});

test('a template with a fault is refused before anything is copied', async () => {
  const linked = folderOf(TRIAGE);
  fs.symlinkSync(folderOf({ secret: 'x' }), `${linked}/skills/sort/more`);
  const huge = folderOf({ ...TRIAGE, 'mcp/huge': '' });
  fs.truncateSync(`${huge}/mcp/huge`, 65 << 20);
  for (const [source, cause] of [
    [folderOf(without(TRIAGE, 'manifest.yaml')), /no manifest.yaml/],
    [folderOf({ ...TRIAGE, 'manifest.yaml': 'name: x\ntags: a' }), /line 2: tags must be an array/],
    [folderOf({ 'manifest.yaml': 'name: x' }), /has no file/],
    [folderOf({ ...TRIAGE, 'agents/z.yml': 'name: z\nmodel: 3' }), /z.yml: line 2: model/],
    [folderOf(without(TRIAGE, 'skills/sort/SKILL.md')), /skills\/sort: The skill has no SKILL.md/],
    [linked, /more is a link/],
    [huge, /more than 10000 files or 64 MiB/],
  ]) {
    const cwd = scratchDirectory();
    const { code, stderr } = await template(cwd, 'install', source);
    assert.notEqual(code, 0);
    assert.match(stderr, cause);
    assert.deepEqual(fs.readdirSync(cwd), []);
  }
});

test('install writes through no link', async () => {
  for (const link of ['skills', 'agents/triage.yaml']) {
    const [cwd, outside] = [scratchDirectory(), folderOf({ file: 'kept' })];
    fs.mkdirSync(`${cwd}/agents`);
    fs.symlinkSync(link === 'skills' ? outside : `${outside}/file`, `${cwd}/${link}`);
    const { stderr } = await template(cwd, 'install', folderOf(TRIAGE), '--force');
    assert.match(stderr, /Nothing was written: .* is a link/);
    assert.deepEqual(filesOf(outside), { file: 'kept' });
  }
});

test('create exports agents and skills, and no secret or state', async () => {
  const shared = without(TRIAGE, 'manifest.yaml');
  const hidden = ['.managed-agents/config.yaml', '.env', 'mcp/hub.json', 'skills/sort/.env'];
  const named = ['skills/sort/Deploy.PEM', 'skills/sort/data/credentials.json'];
  const secrets = Object.fromEntries([...hidden, ...named].map((name) => [name, 'SECRET']));
  const cwd = folderOf({ ...shared, ...secrets });
  const description = 'Says: "#1", été\nand more';
  const { stderr } = await template(cwd, 'create', 'mine', '-d', description);
  assert.match(stderr, /Left out skills\/sort\/Deploy.PEM/);
  assert.deepEqual(without(filesOf(`${cwd}/templates/mine`), 'manifest.yaml'), shared);
  assert.equal((await json(cwd, 'list'))[0].description, description);

  const other = scratchDirectory();
  await json(other, 'install', `${cwd}/templates/mine`);
  assert.deepEqual(filesOf(other), shared);
  assert.equal((await template(cwd, 'create', 'mine')).code, 5);
  assert.equal((await template(cwd, 'create', '../mine')).code, 2);
  assert.equal((await json(cwd, 'create', 'mine', '-o', 'out')).written.length, 4);
});
