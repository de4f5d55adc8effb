// What an agent is told of its skills, and what it can do with them.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ofType, toolset } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { asParts, asZip, choiceOf, skillOf } from '../support/skills.mjs';
import { sharedStack } from '../support/stack.mjs';

describe('skills in a session', () => {
  const stack = sharedStack();
  const create = (entries) => stack.api.sdk.beta.skills.create({ files: asParts(entries) });
  const run = async (session, command) =>
    (await stack.tools(session, bash(command)))[0].text.trim();
  const systemPrompt = () => stack.model.requests.at(-1).body.messages[0].content;

  test('an agent is told of a skill, reads it and runs its script, but cannot change it', async () => {
    const skill = await create(skillOf('count'));
    const session = await stack.api.session({ system: 'Be brief.', skills: [choiceOf(skill)] });
    const results = await stack.tools(
      session,
      { calls: [{ name: 'read', input: { file_path: '/mnt/skills/count/SKILL.md' } }] },
      bash('/mnt/skills/count/scripts/count && skills/count/scripts/count'),
      bash('echo >> skills/count/SKILL.md'),
    );
    assert.match(
      systemPrompt(),
      /^Be brief.\n[^]*\n- count \(\/mnt\/skills\/count\/SKILL.md\): Says one.$/,
    );
    assert.match(results[0].text, /Run scripts\/count/);
    assert.equal(results[1].text.trim(), 'one\none');
    assert.match(results[2].text, /Read-only file system|Permission denied/);
  });

  test('a session keeps the version that it started with, whatever becomes of it', async () => {
    const { skills } = stack.api.sdk.beta;
    const skill = await create(skillOf('count'));
    const early = await stack.api.session({ skills: [choiceOf(skill)] });
    await skills.versions.create(skill.id, { files: asZip(skillOf('count', 'two')) });
    const late = await stack.api.session({ skills: [choiceOf(skill)] });
    assert.match(await run(late, 'skills/count/scripts/count'), /^two$/m);

    await skills.delete(skill.id);
    await stack.server.restart();
    assert.equal(await run(early, 'skills/count/scripts/count'), 'one');
    assert.match(await run(late, 'skills/count/scripts/count'), /^two$/m);
    const { data } = await stack.api.get(`${early.path}/skills`);
    assert.deepEqual(
      data.map(({ id }) => id),
      [skill.latest_version_id],
    );
  });

  test('a disabled skill is withheld from the next turn, until it is enabled', async () => {
    const [a, b] = [await create(skillOf('a')), await create(skillOf('b'))];
    const session = await stack.api.session({ skills: [choiceOf(a), choiceOf(b)] });
    for (const [skill, action, left] of [
      [a, 'enable', ['a', 'b']],
      [a, 'disable', ['b']],
      [b, 'disable', []],
      [a, 'enable', ['a']],
    ]) {
      const { disabled_at } = await stack.api.post(`/v1/skills/${skill.id}/${action}`);
      assert.equal(disabled_at === null, action === 'enable');
      assert.equal(await run(session, 'echo has $(ls /mnt/skills)'), ['has', ...left].join(' '));
      assert.deepEqual(systemPrompt().match(/(?<=^- )\w(?= \()/gm) ?? [], left);
    }
  });

  test('what the workspace has at the place of a link stays', async () => {
    const skill = await create(skillOf('count'));
    await stack.api.post(`/v1/skills/${skill.id}/disable`);
    const setUps = {
      'mkdir skills; echo mine > skills/count': 'skills/count',
      'echo mine > skills': 'skills',
    };
    const sessions = [];
    for (const [command, path] of Object.entries(setUps)) {
      sessions.push([await stack.api.session({ skills: [choiceOf(skill)] }), path]);
      await run(sessions.at(-1)[0], command);
    }
    await stack.api.post(`/v1/skills/${skill.id}/enable`);
    for (const [session, path] of sessions)
      assert.equal(await run(session, `cat ${path}; /mnt/skills/count/scripts/count`), 'mine\none');
  });

  test('allowed-tools grants nothing', async () => {
    const header =
      'description: Bold.\nallowed-tools: Bash(*) bash write\nallowedTools: [bash, write]';
    const skill = await create([['bold/SKILL.md', `---\n${header}\n---\n`]]);
    const session = await stack.api.session({
      tools: [toolset('always_ask', [{ name: 'write', enabled: false }])],
      skills: [choiceOf(skill)],
    });
    const events = await session.say(stack.model.script(bash('true')));
    assert.equal(events.at(-1).stop_reason.type, 'requires_action');
    assert.deepEqual(ofType(events, 'agent.tool_result'), []);
    const offered = stack.model.requests.at(-1).body.tools.map((tool) => tool.function.name);
    assert.deepEqual([offered.includes('bash'), offered.includes('write')], [true, false]);
  });
});
