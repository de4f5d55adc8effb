import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { customTool, toolset } from '../support/api.mjs';
import {
  actOnRow,
  assertAccessible,
  choose,
  meanwhile,
  openDashboard,
} from '../support/browser.mjs';
import { sharedStack } from '../support/stack.mjs';
import { reply } from '../support/transcript.mjs';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const field = (page, name) => page.getByRole('textbox', { name, exact: true });
const showAs = (page, name) => page.getByRole('radio', { name }).click();

describe('the pages of agents', () => {
  const stack = sharedStack();

  async function openAgent(t, definition, options) {
    const { id } = await stack.api.agent(definition);
    return {
      page: await openDashboard(t, stack, `/agents/${id}`, options),
      path: `/v1/agents/${id}`,
    };
  }

  async function save(page, version) {
    await button(page, 'Save').click();
    await page.getByText(`Saved as version ${version}`).waitFor();
  }

  test('an agent is made from a template, starts a session and is archived', async (t) => {
    const page = await openDashboard(t, stack, '/agents');
    await page.getByRole('link', { name: 'New agent' }).click();
    const template = page.getByRole('link', { name: /^Code reviewer/i });
    await template.waitFor();
    await assertAccessible(page);
    await template.click();
    await field(page, 'Name').fill('critic');
    await button(page, 'Add a tool').click();
    await field(page, 'Tool name').last().fill('file_ticket');
    await field(page, 'What it does').last().fill('Files a ticket.');
    await page.getByText('Valid', { exact: true }).waitFor();
    await assertAccessible(page);
    await button(page, 'Create agent').click();

    await page.getByRole('heading', { name: 'critic' }).waitFor();
    await page.getByRole('link', { name: 'Start a session' }).click();
    await page.getByLabel('Message').fill('Hello');
    await page.reload(); // which keeps the message
    await button(page, 'Start session').click();
    await reply(page).getByText('done').waitFor();
    assert.match(JSON.stringify(stack.model.requests.at(-1).tools), /file_ticket/);

    await page.goto('/dashboard/agents');
    await actOnRow(page, 'critic', 'Archive');
    await button(page, 'Archive').click();
    await page.getByRole('row', { name: 'critic' }).waitFor({ state: 'detached' });
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await page.getByRole('tab', { name: 'With archived' }).click();
    await page.getByRole('row', { name: 'critic Archived' }).waitFor();
    await assertAccessible(page);
    await page.getByRole('link', { name: 'critic' }).click();
    await page.getByText('name: critic').waitFor();
    assert.equal(await page.getByRole('textbox').count(), 0);
  });

  test('the form changes only what it is asked to, and versions show the difference', async (t) => {
    const { page, path } = await openAgent(t, {
      system: 'Be brief.',
      metadata: { team: 'blue' },
      skills: [{ type: 'custom', skill_id: 'skill_example-skill' }],
      tools: [toolset(), customTool('lookup')],
    });
    const before = await stack.api.get(path);
    await field(page, 'System prompt').fill('Be thorough.');
    await choose(page, 'Policy of bash', 'Asks first');
    await choose(page, 'Policy of write', 'Off');
    await page.reload();
    await save(page, 2);

    const after = await stack.api.get(path);
    const changed = Object.keys(after).filter(
      (key) => JSON.stringify(after[key]) !== JSON.stringify(before[key]),
    );
    assert.deepEqual(changed, ['version', 'system', 'tools', 'updated_at']);
    assert.deepEqual(after.tools[1], before.tools[1]);

    await page.getByRole('tab', { name: 'Tools' }).click();
    for (const name of [
      /bash.*Asks first/,
      /write.*Off/,
      /read.*Runs without/,
      /lookup.*Runs without/,
    ])
      await page.getByRole('row', { name }).waitFor();
    await assertAccessible(page);

    await page.getByRole('tab', { name: 'Versions' }).click();
    const second = page.getByRole('region', { name: 'Version 2' });
    await second.locator('del', { hasText: 'system: Be brief.' }).waitFor();
    await second.locator('ins', { hasText: 'system: Be thorough.' }).waitFor();
    await assertAccessible(page);
    await button(page, 'Restore').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Restore' }).click();
    await page.getByRole('region', { name: 'Version 3' }).waitFor();
    const restored = await stack.api.get(path);
    assert.deepEqual(restored, { ...before, version: 3, updated_at: restored.updated_at });
  });

  test('YAML and the form are one definition, checked as it is typed', async (t) => {
    const { page, path } = await openAgent(
      t,
      {
        description: 'Goes away.',
        model: { id: 'default', effort: 'high' },
        max_turns: 5,
        metadata: { kept: '1', gone: '2' },
      },
      { expect: [/status of 400/] },
    );
    const yaml = field(page, 'Definition in YAML');
    const verdict = (text) => page.getByRole('status').filter({ hasText: text }).waitFor();

    await field(page, 'Most steps in a turn').fill('many');
    await page.getByRole('alert').getByText('Most steps in a turn must').waitFor();
    await showAs(page, 'YAML');
    assert.match(await yaml.inputValue(), /^max_turns: many$/m);

    await yaml.fill('name: [unclosed\nmodel: default');
    await verdict('line 2');
    assert.ok(await button(page, 'Save').isDisabled());
    await assertAccessible(page);
    await yaml.fill('name: typed\nmodel: default\ntools: 7\ncolour: red');
    await showAs(page, 'Form');
    await field(page, 'Name').fill('renamed');
    await showAs(page, 'YAML');
    assert.equal(await yaml.inputValue(), 'name: renamed\nmodel: default\ntools: 7\ncolour: red\n');
    await verdict(/colour|tools/);

    await yaml.fill('name: typed\nmodel: default\nmetadata: text');
    await button(page, 'Save').click();
    await page.getByRole('alert').getByText('metadata').waitFor();

    await yaml.fill('\ufeffname: bare\r\nmodel: default\r\nmetadata: { kept: "1" }\r\n');
    await verdict(/^Valid$/);
    await save(page, 2);
    const { name, description, model, max_turns, metadata, tools } = await stack.api.get(path);
    assert.deepEqual(
      [name, description, model.effort, max_turns, metadata, tools],
      ['bare', null, undefined, undefined, { kept: '1' }, []],
    );
  });

  test('what is typed during a save stays', async (t) => {
    const { page, path } = await openAgent(t, { system: 'First.' });
    await field(page, 'System prompt').fill('Second.');
    await meanwhile(page, 'POST', path, () => field(page, 'System prompt').fill('Third.'));
    await save(page, 2);
    assert.equal(await field(page, 'System prompt').inputValue(), 'Third.');
    await save(page, 3);
    assert.equal((await stack.api.get(path)).system, 'Third.');
  });

  test('an edit of a stale version overwrites nothing, and can be kept', async (t) => {
    const { page, path } = await openAgent(t, { system: 'First.' }, { expect: [/status of 409/] });
    await field(page, 'System prompt').fill('Mine.');
    const overtake = (route) =>
      stack.api.post(path, { description: 'Theirs.' }).then(() => route.continue());
    await page.route(`**${path}`, (route) =>
      route.request().method() === 'GET' ? route.continue() : overtake(route),
    );
    await button(page, 'Save').click();

    await page.getByText('Version 2 was saved while you were editing').waitFor();
    await page.locator('ins', { hasText: 'description: Theirs.' }).waitFor();
    assert.equal((await stack.api.get(path)).system, 'First.');
    await page.locator('[type=submit]:not([aria-disabled])').waitFor();
    await assertAccessible(page);
    await button(page, 'Keep my changes').click();
    await save(page, 3);
    const { system, description } = await stack.api.get(path);
    assert.deepEqual([system, description], ['Mine.', 'Theirs.']);
  });
});
