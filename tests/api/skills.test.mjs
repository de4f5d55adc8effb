// Skills and their versions, through the official SDK.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { setupSkills } from '@anthropic-ai/sdk/tools/agent-toolset/skills';
import { toolset } from '../support/api.mjs';
import { scratchDirectory } from '../support/paths.mjs';
import { execute } from '../support/server.mjs';
import { asParts, asZip, choiceOf, skillOf, skillText } from '../support/skills.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';
import { entriesOf, zipOf } from '../support/zip.mjs';

const [PLAIN, RUNNABLE] = [{ mode: 0o100644 }, { mode: 0o100755 }];

async function download({ sdk }, skill_id, version = 'latest') {
  const response = await sdk.beta.skills.versions.download(version, { skill_id });
  return entriesOf(Buffer.from(await response.arrayBuffer()));
}

describe('skills', () => {
  const stack = sharedStack();
  const create = (files, more) => stack.api.sdk.beta.skills.create({ files, ...more });

  test('a skill gets versions that never change, and loses them one by one', async () => {
    const { skills } = stack.api.sdk.beta;
    const skill = await create(asParts(skillOf('count')), { display_name: 'Word count' });
    const of = { skill_id: skill.id };
    assert.deepEqual([skill.display_name, skill.name], ['Word count', 'count']);

    const first = await skills.versions.retrieve('latest', of);
    const second = await skills.versions.create(skill.id, {
      files: asZip(skillOf('count', 'two')),
    });
    assert.deepEqual([first.id, first.description], [skill.latest_version_id, 'Says one.']);
    assert.deepEqual(await skills.versions.retrieve('latest', of), second);
    assert.deepEqual((await skills.versions.list(skill.id)).data, [second, first]);
    assert.equal((await skills.retrieve(skill.id)).latest_version_id, second.id);
    assert.match((await download(stack.api, skill.id, first.id))[1][1], /echo one/);
    assert.equal((await skills.list({ source: 'custom' })).data[0].id, skill.id);
    assert.deepEqual((await skills.list({ source: 'anthropic' })).data, []);
    await assert.rejects(
      skills.versions.create(skill.id, { files: asZip(skillOf('other')) }),
      /has the name other, but every version of this skill must be count/,
    );

    assert.equal((await skills.versions.delete(second.id, of)).skill_version_id, second.id);
    assert.deepEqual(await skills.versions.retrieve('latest', of), first);
    await assert.rejects(skills.versions.retrieve(second.id, of), { status: 404 });
    await assert.rejects(skills.versions.delete(first.id, of), /only version/);
    assert.equal((await skills.delete(skill.id)).skill_id, skill.id);
    await assert.rejects(skills.retrieve(skill.id), { status: 404 });
    await assert.rejects(skills.versions.create(skill.id, { files: asZip(skillOf('count')) }), {
      status: 404,
    });
  });

  test('a skill is the same however it was packed', async () => {
    const files = [
      ['SKILL.md', skillText('Pack_Me'), PLAIN],
      ['données/été.csv', 'a,b\r\n', PLAIN],
      ['empty', '', PLAIN],
      ['run.sh', '#!/bin/sh\n', RUNNABLE],
    ];
    const renamed = (rename) => files.map(([name, content]) => [rename(name), content]);
    const litter = [
      ['__MACOSX/a/._SKILL.md', 'x'],
      ['.DS_Store', 'x'],
      ['a/.git/config', 'x'],
    ];
    for (const upload of [
      asZip(files),
      asZip([['a/', '', { mode: 0o40755 }], ...renamed((name) => `a/${name}`), ...litter]),
      asZip(renamed((name) => `a/${name}`.replaceAll('/', '\\'))),
      asZip(renamed((name) => `./a/b/${name.replace('SKILL', 'skill')}`)),
      asParts([...renamed((name) => `a/${name}`), ...litter]),
      asParts(files),
    ]) {
      assert.deepEqual(
        await download(stack.api, (await create(upload)).id),
        files.map(([name, ...rest]) => [`pack-me/${name}`, ...rest]),
      );
    }
  });

  test('the part may be named `files`, and a zip keeps its executable bits', async () => {
    const form = new FormData();
    form.append('files', asZip([...skillOf('bits'), ['bits/tool', 'echo', RUNNABLE]])[0]);
    const response = await fetch(`${stack.server.url}/v1/skills`, { method: 'POST', body: form });
    const { id } = await response.json();
    assert.deepEqual((await stack.api.get(`/v1/skills/${id}/versions/latest/files`)).data.at(-1), {
      path: 'tool',
      size_bytes: 4,
      executable: true,
    });
  });

  test("the official SDK's worker can unpack a session's skills, and run them", async () => {
    const skill = await create(asParts(skillOf('count')));
    const bytes = Buffer.alloc(9 << 20, 'too much to compress');
    const large = await create(asZip([...skillOf('large'), ['large/data', bytes]]));
    const session = await stack.api.session({ skills: [choiceOf(skill), choiceOf(large)] });
    const workdir = scratchDirectory();
    await setupSkills({ client: stack.api.sdk, session: await session.read(), workdir });
    assert.equal((await execute(`${workdir}/skills/count/scripts/count`, [])).stdout, 'one\n');
    assert.ok(fs.readFileSync(`${workdir}/skills/large/data`).equals(bytes));
  });

  test('a bad package is refused with its cause, and leaves nothing behind', async () => {
    const stored = () => fs.readdirSync(`${stack.server.state}/files`);
    const before = stored();
    const good = skillOf('a');
    const zeros = Buffer.alloc(60 << 20);
    const many = Array.from({ length: 10_000 }, (_, index) => [`a/${index}`, '']);
    const damaged = zipOf(good);
    damaged[45] ^= 0xff;

    for (const [pattern, entries, packers = [asZip, asParts]] of [
      [/a\/\.\.\/b has \.\. in its path/, [...good, ['a/../b', 'x']]],
      [/\/tmp\/b is an absolute path/, [...good, ['/tmp/b', 'x']]],
      [/C:\/b is an absolute path/, [...good, ['C:/b', 'x']]],
      [/a\/b is a link/, [...good, ['a/b', 'SKILL.md', { mode: 0o120777 }]], [asZip]],
      [/has scripts\/count twice/, [...good, ['a//scripts/count', 'x']]],
      [/has SKILL.md twice/, [...good, ['a/skill.md', 'x']]],
      [/scripts is both a file and a folder/, [...good, ['a/scripts', 'x']]],
      [/b\/SKILL.md is not within a\//, [...good, ...skillOf('b')]],
      [/a name 255/, [...good, [`a/${'x'.repeat(256)}`, 'x']]],
      [/32 names deep/, [...good, [`${'a/'.repeat(32)}b`, 'x']]],
      [/has no SKILL.md/, good.slice(1)],
      [/SKILL.md has no description/, [['a/SKILL.md', '---\nname: a\n---\n']]],
      [/at most 10000 files/, [...good, ...many], [asZip]],
      [/at most 100 MiB/, [...good, ['a/1', zeros], ['a/2', zeros]], [asZip]],
      [/a\/1 cannot be unpacked/, [...good, ['a/1', zeros, { claimedSize: 1 }]], [asZip]],
      [/a\/SKILL.md cannot be unpacked/, [['a.zip', damaged]], [asParts]],
      [/zip cannot be read/, [['a.zip', zipOf(good).subarray(0, 100)]], [asParts]],
    ]) {
      for (const pack of packers) await assert.rejects(create(pack(entries)), pattern);
    }
    assert.deepEqual(
      stored().filter((name) => !before.includes(name)),
      [],
    );
  });

  test('an agent can only name skills that it could use', async () => {
    const [skill, twin] = [await create(asZip(skillOf('a'))), await create(asZip(skillOf('a')))];
    for (const [pattern, skills, tools = [toolset()]] of [
      [/^skills.1 names the skill skill_no,/, [choiceOf(skill), choiceOf({ id: 'skill_no' })]],
      [/^skills.0 names the version skver_/, [choiceOf(skill, twin.latest_version_id)]],
      [/^skills.0 names Anthropic's skill xlsx/, [{ type: 'anthropic', skill_id: 'xlsx' }]],
      [/^skills.1 is a second skill with the name a/, [choiceOf(skill), choiceOf(twin)]],
      [/^tools must allow read or bash/, [choiceOf(skill)], []],
    ]) {
      const agent = { name: 'a', model: 'default', skills, tools };
      await stack.api.refused(400, pattern, 'POST', '/v1/agents', agent);
      await stack.api.refused(400, new RegExp(pattern.source.slice(1)), 'POST', '/v1/sessions', {
        agent: { type: 'agent_with_overrides', id: 'agent_assistant', skills, tools },
      });
      assert.match(
        (await stack.api.post('/v1/x/agents/validate', agent)).errors[0].message,
        pattern,
      );
    }
    const session = await stack.api.session({ skills: [choiceOf(skill)] });
    await stack.api.refused(400, /read or bash/, 'POST', session.path, { agent: { tools: [] } });
  });
});

test('a deleted skill keeps its pinned versions, until the last pin goes', async (t) => {
  const { api, server } = await ownStack(t);
  const { skills } = api.sdk.beta;
  const stored = () => fs.readdirSync(`${server.state}/files`).length;
  const others = stored();
  const awaitStored = (count) => until(() => stored() === others + count);
  const add = (word) => skills.versions.create(skill.id, { files: asZip(skillOf('a', word)) });

  const skill = await skills.create({ files: asZip(skillOf('a')) });
  const pinning = await api.agent({ skills: [choiceOf(skill, skill.latest_version_id)] });
  const following = await api.agent({ skills: [choiceOf(skill)] });
  const second = await add('two');
  const session = await api.post('/v1/sessions', { agent: following.id });
  const third = await add('three');
  await skills.delete(skill.id);
  await awaitStored(2);

  assert.match((await download(api, skill.id, skill.latest_version_id))[1][1], /one/);
  assert.match((await download(api, skill.id, second.id))[1][1], /two/);
  await assert.rejects(download(api, skill.id, third.id), { status: 404 });
  await api.refused(400, /names the skill/, 'POST', '/v1/sessions', { agent: following.id });
  await assert.rejects(api.agent({ skills: pinning.skills }), /does not exist/);
  await api.post(`/v1/agents/${pinning.id}`, { system: 'Still editable.' });
  const later = await api.post('/v1/sessions', { agent: pinning.id });

  await api.json('DELETE', `/v1/sessions/${session.id}`);
  await awaitStored(1);
  await api.post(`/v1/agents/${pinning.id}/archive`);
  assert.equal((await download(api, skill.id, skill.latest_version_id)).length, 2);
  await api.json('DELETE', `/v1/sessions/${later.id}`);
  await awaitStored(0);
});
