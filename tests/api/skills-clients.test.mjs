// Skills from the command line and from our own SDK.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { scratchDirectory } from '../support/paths.mjs';
import { clientOf } from '../support/sdk.mjs';
import { asParts, choiceOf, skillOf, writeEntries } from '../support/skills.mjs';
import { sharedStack } from '../support/stack.mjs';
import { entriesOf, zipOf } from '../support/zip.mjs';

describe('the clients of skills', () => {
  const stack = sharedStack();
  const cwd = scratchDirectory();
  const run = (...args) => stack.server.cli(['skills', ...args], { cwd });

  async function output(...args) {
    const { code, stdout, stderr } = await run(...args);
    assert.equal(code, 0, stderr);
    return stdout.trim();
  }

  test('the command uploads a folder, downloads it, and uploads that as a version', async () => {
    writeEntries(cwd, [...skillOf('count'), ['count/.git/HEAD', 'x']]);
    const id = await output('upload', 'count/', '--display-name', 'Word count');
    assert.match(await output('list'), new RegExp(`^${id}\tWord count\t.*Says one.$`, 'm'));
    assert.match(await output('files', id), /^SKILL.md\t\d+\t\w+\nscripts\/count\t19\t(yes|true)$/);

    assert.match(await output('download', id), /count.zip$/);
    assert.equal(entriesOf(fs.readFileSync(`${cwd}/count.zip`)).length, 2);
    const version = await output('upload', 'count.zip', '--skill', id);
    assert.match(await output('versions', id), new RegExp(`^${version}\t2\t.*\nskver_`));

    await output('disable', id);
    assert.match(await output('inspect', id), /^Disabled: /m);
    await output('enable', id);
    assert.doesNotMatch(await output('inspect', id), /Disabled/);
    assert.equal(await output('delete', id, version), `Deleted ${version}.`);
    assert.equal(await output('delete', id), `Deleted ${id}.`);
    assert.match((await run('inspect', id)).stderr, /No skill has the id/);
  });

  test('the command says why it cannot upload', async () => {
    writeEntries(cwd, [...skillOf('linked'), ['bare/SKILL.md', '# Title']]);
    fs.symlinkSync('SKILL.md', `${cwd}/linked/more`);
    for (const [source, pattern] of [
      ['linked', /more is a link/],
      ['bare', /SKILL.md must start with/],
      ['missing', /missing/],
    ]) {
      const { code, stderr } = await run('upload', source);
      assert.notEqual(code, 0);
      assert.match(stderr, pattern);
    }
  });

  test('the SDK has a method for each step', async () => {
    const { skills } = clientOf(stack);
    const large = ['count/large', Buffer.alloc((1 << 20) + 1)];
    const skill = await skills.create({ files: asParts(skillOf('count')), display_name: 'Count' });
    const { id } = skill;
    const session = await stack.api.session({ skills: [choiceOf(skill)] });
    const zip = new Blob([zipOf([...skillOf('count', 'two'), large])]);
    const second = await skills.createVersion(id, { files: [zip] });

    assert.equal((await skills.list()).data[0].display_name, 'Count');
    assert.deepEqual(await skills.getVersion(id), second);
    assert.equal((await skills.files(id).all()).length, 3);
    assert.match(
      await (await skills.readFile(id, 'latest', 'scripts/count')).text(),
      /^#!.*\necho two\n$/,
    );
    await assert.rejects(skills.readFile(id, 'latest', 'large'), /Download the version's zip/);
    await assert.rejects(skills.readFile(id, 'latest', 'none'), /has no file none/);
    assert.equal(entriesOf(Buffer.from(await (await skills.download(id)).arrayBuffer())).length, 3);
    assert.ok((await skills.disable(id)).disabled_at);
    assert.equal((await skills.enable(id)).disabled_at, null);
    await skills.deleteVersion(id, second.id);
    assert.deepEqual(await skills.versions(id).all(), await skills.ofSession(session.id).all());
    await skills.delete(id);
    await assert.rejects(skills.get(id), { status: 404 });
  });
});
