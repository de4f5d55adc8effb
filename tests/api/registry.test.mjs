import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { buildDirectory, scratchDirectory, sourceRoot } from '../support/paths.mjs';
import { cli, execute, Server } from '../support/server.mjs';

/** A directory to work in, with a registry of its own. */
function desk() {
  const cwd = fs.realpathSync(scratchDirectory());
  const env = { MANAGED_AGENTS_HOME: path.join(scratchDirectory(), 'home') };
  const run = (...args) => cli(['workspace', ...args], { cwd, env });
  async function json(...args) {
    const { code, stdout, stderr } = await run(...args, '--json');
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  }
  const names = async () => (await json('list')).map(({ name }) => name);
  return { cwd, env, run, json, names, file: `${env.MANAGED_AGENTS_HOME}/workspaces.json` };
}

test('create lays out a workspace, and open writes nothing into one', async () => {
  const { cwd, json, run, file } = desk();
  assert.deepEqual(await json('list'), []);
  const made = await json('create', './my-agents', '--name', 'My agents');
  const root = `${cwd}/my-agents`;
  const hash = createHash('sha256').update(root).digest('hex').slice(0, 8);
  assert.deepEqual(
    [made.id, made.name, made.root, made.data_dir],
    [`my-agents-${hash}`, 'My agents', root, `${root}/.managed-agents`],
  );
  for (const name of ['agents/assistant.yaml', 'skills', '.managed-agents/config.yaml'])
    assert.ok(fs.existsSync(`${root}/${name}`), name);

  assert.equal((await run('open', './Existing Project')).code, 3);
  fs.mkdirSync(`${cwd}/Existing Project`);
  const opened = await json('open', './Existing Project', '--data-dir', 'state');
  assert.match(opened.id, /^existing-project-[0-9a-f]{8}$/);
  assert.deepEqual([opened.name, opened.data_dir], ['Existing Project', `${cwd}/state`]);
  assert.deepEqual(fs.readdirSync(opened.root), []);
  assert.deepEqual(JSON.parse(fs.readFileSync(file)), { version: 1, workspaces: [opened, made] });
});

test('registering a folder again updates its one entry and overwrites no file', async () => {
  const { cwd, json } = desk();
  const first = await json('create', 'a', '--name', 'First', '--data-dir', 'state');
  fs.writeFileSync(`${cwd}/a/.managed-agents/config.yaml`, '# mine');
  fs.symlinkSync('a', `${cwd}/link`);
  await json('create', './a/');
  const last = await json('open', 'link', '--name', 'Second');
  assert.deepEqual(await json('list'), [
    { ...first, name: 'Second', last_opened_at: last.last_opened_at },
  ]);
  assert.equal(fs.readFileSync(`${cwd}/a/.managed-agents/config.yaml`, 'utf8'), '# mine');
});

test('resolve takes an id, a name or a root, and puts the entry first', async () => {
  const { json, run, names } = desk();
  const { id, root } = await json('create', 'a', '--name', 'Alpha');
  for (const key of [id, 'Alpha', root, './a']) {
    await json('create', 'b');
    assert.deepEqual(await names(), ['b', 'Alpha']);
    assert.equal((await json('resolve', key)).id, id);
    assert.deepEqual(await names(), ['Alpha', 'b']);
  }
  await json('create', 'c', '--name', 'Alpha');
  for (const command of ['resolve', 'remove']) {
    assert.equal((await run(command, 'nothing')).code, 3);
    assert.match((await run(command, 'Alpha')).stderr, /Both c-\w+ and a-\w+ are named Alpha/);
  }
  assert.equal((await names()).length, 3);
});

test('remove takes only the entry, also of a folder that has gone', async () => {
  const { cwd, json, run, names } = desk();
  await json('create', 'kept');
  await json('create', 'gone', '--name', 'Gone');
  fs.rmSync(`${cwd}/gone`, { recursive: true });
  for (const key of ['kept', './gone']) assert.equal((await run('remove', key)).code, 0);
  assert.deepEqual(await names(), []);
  assert.ok(fs.existsSync(`${cwd}/kept/agents/assistant.yaml`));
});

test('the registry is in the home directory, unless MANAGED_AGENTS_HOME says', async () => {
  const { cwd, names } = desk();
  const HOME = scratchDirectory();
  await cli(['workspace', 'open', '.'], { cwd, env: { HOME, MANAGED_AGENTS_HOME: '' } });
  assert.ok(fs.readFileSync(`${HOME}/.managed-agents/workspaces.json`, 'utf8').includes(cwd));
  assert.deepEqual(await names(), []);
});

test('commands that run at once lose no entry', async () => {
  const { json, names } = desk();
  const all = Array.from({ length: 24 }, (_, index) => `w${index}`);
  await Promise.all(all.map((name) => json('create', name)));
  assert.deepEqual((await names()).sort(), all.sort());
});

test('a damaged registry is reported and left as it is', async () => {
  const { cwd, env, run, json, file } = desk();
  await json('create', 'a');
  const whole = fs.readFileSync(file, 'utf8');
  for (const [text, cause] of [
    [whole.slice(0, 80), /Invalid JSON at line/],
    [whole.replace('"version": 1', '"version": 2'), /version must be 1/],
    [whole.replace('"data_dir": "/', '"data_dir": "'), /workspaces.0.data_dir must be an absolute/],
  ]) {
    fs.writeFileSync(file, text);
    for (const { code, stderr } of [
      await run('list'),
      await run('create', 'b'),
      await cli(['start', '--port', '0', '--workspace', 'a'], { cwd, env }),
    ]) {
      assert.equal(code, 1);
      assert.match(stderr, /Repair or remove .*workspaces.json/);
      assert.match(stderr, cause);
    }
    assert.equal(fs.readFileSync(file, 'utf8'), text);
  }
  assert.ok(!fs.existsSync(`${cwd}/b`));
});

test('a registry that an editor or another program saved keeps all that it holds', async () => {
  const { json, file } = desk();
  const entry = { ...(await json('create', 'a')), colour: 'teal' };
  const text = JSON.stringify({ version: 1, workspaces: [entry], theme: 'dark' }, null, 1);
  fs.writeFileSync(file, `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  await json('create', 'b');
  const { theme, workspaces } = JSON.parse(fs.readFileSync(file));
  assert.deepEqual([theme, workspaces[1]], ['dark', entry]);
});

test('start keeps its state where the entry says, found by folder or by name', async (t) => {
  const { cwd, env, json } = desk();
  const server = new Server({ env });
  t.after(() => server.hurry());
  await server.initialised;
  await json('open', server.workspace, '--name', 'Mine', '--data-dir', 'state');
  for (const args of [[], ['--workspace', 'Mine']]) {
    server.args = args;
    await server.start();
    await server.hurry();
    assert.ok(!fs.existsSync(`${server.state}/data.db`));
    assert.ok(fs.existsSync(`${cwd}/state/data.db`));
    fs.rmSync(`${cwd}/state`, { recursive: true });
  }
});

test('./bootstrap start makes a workspace only of what the registry does not know', async () => {
  const { cwd, env, json } = desk();
  const BUILD_DIR = scratchDirectory();
  fs.writeFileSync(`${BUILD_DIR}/Makefile`, 'all:\n');
  fs.symlinkSync(`${buildDirectory}/managed-agents`, `${BUILD_DIR}/managed-agents`);
  // The missing folder stops each start before it serves.
  const flags = ['start', '--port', '0', '--agents-dir', 'missing', '--workspace'];
  const start = (name) =>
    execute(`${sourceRoot}/bootstrap`, [...flags, name], { cwd, env: { ...env, BUILD_DIR } });

  await json('create', 'a', '--name', 'Mine');
  assert.match((await start('Mine')).stderr, /There is no directory .*missing/);
  assert.deepEqual(fs.readdirSync(cwd), ['a']);
  await start('fresh');
  assert.ok(fs.existsSync(`${cwd}/fresh/agents/assistant.yaml`));
});
