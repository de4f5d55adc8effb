import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { actOnRow, assertAccessible, choose, openDashboard } from '../support/browser.mjs';
import { scratchDirectory } from '../support/paths.mjs';
import { skillOf, writeEntries } from '../support/skills.mjs';
import { ownStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';
import { entriesOf, zipOf } from '../support/zip.mjs';

test('a skill is dropped in, read, given a version, disabled and given to an agent', async (t) => {
  const stack = await ownStack(t);
  const page = await openDashboard(t, stack, '/skills', { expect: [/400/] });
  const click = (name, role = 'button') => page.getByRole(role, { name, exact: true }).click();
  const root = scratchDirectory();
  writeEntries(root, [...skillOf('count', 'two'), ...skillOf('other')]);
  async function chooseFolder(name) {
    const chooser = page.waitForEvent('filechooser');
    await click('Choose a folder');
    await (await chooser).setFiles(`${root}/${name}`);
  }

  const dataTransfer = await page.evaluateHandle(`{
    const held = new DataTransfer();
    held.items.add(new File([new Uint8Array([${[...zipOf(skillOf('count'))]}])], 'count.zip'));
    held;
  }`);
  await page.getByRole('table').dispatchEvent('drop', { dataTransfer });
  await click('scripts/count');
  await page.getByText('echo one').waitFor();
  await click('Close');

  await click('New version');
  await chooseFolder('other');
  await page.getByText('every version of this skill must be count').waitFor();
  await assertAccessible(page);
  await chooseFolder('count');
  await page.getByText('Says two.').waitFor();
  await assertAccessible(page);

  const download = page.waitForEvent('download');
  await actOnRow(page, 'Latest', 'Download as a zip');
  assert.match(entriesOf(fs.readFileSync(await (await download).path()))[1][1], /echo two/);
  await click('More actions');
  await click('Disable', 'menuitem');
  await page.getByText('Disabled', { exact: true }).waitFor();

  await page.goto('/dashboard/agents/agent_assistant');
  await choose(page, 'Add a skill', 'count');
  await click('Version of count', 'combobox');
  await page.getByRole('option').nth(2).click();
  await click('Save');
  const [{ id }] = (await stack.api.get('/v1/skills')).data;
  const first = (await stack.api.get(`/v1/skills/${id}/versions`)).data[1];
  const read = async () => (await stack.api.get('/v1/agents/agent_assistant')).skills[0];
  assert.deepEqual(await until(read), { type: 'custom', skill_id: id, version: first.id });
  await assertAccessible(page);
});
