import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, choose, openDashboard } from '../support/browser.mjs';
import { bash } from '../support/model.mjs';
import { ownStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

test('a memory is written, merged, restored, redacted and given to a session', async (t) => {
  const stack = await ownStack(t);
  const { api } = stack;
  const page = await openDashboard(t, stack, '/memory');
  const click = (name, role = 'button') => page.getByRole(role, { name, exact: true }).click();
  const confirm = async (name) => {
    await page.getByRole('dialog').getByRole('button', { name }).click();
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
  };
  const content = page.getByRole('textbox', { name: 'Content' });

  await click('New store');
  await page.getByRole('textbox', { name: 'Name' }).fill('Notes');
  await confirm('Create store');
  await click('New memory');
  await page.getByRole('textbox', { name: 'Path' }).fill('/team/plan.md');
  await content.fill('secret\n2\n3\n4\n5\n');
  await confirm('Create memory');

  const store = `/v1/memory_stores/${(await api.get('/v1/memory_stores')).data[0].id}`;
  const read = async () => (await api.get(`${store}/memories?view=full`)).data[0];
  const becomes = (text) => until(async () => (await read())?.content === text, text);

  await content.fill('secret\n2\n3\n4\nmine\n');
  await api.post(`${store}/memories/${(await read()).id}`, { content: 'theirs\n2\n3\n4\n5\n' });
  await page.getByText('Someone else changed this memory').waitFor();
  assert.ok(await page.getByRole('button', { name: 'Save' }).isDisabled());
  await assertAccessible(page);
  await click('Merge both');
  await click('Save');
  await becomes('theirs\n2\n3\n4\nmine\n');

  await click('History', 'tab');
  await page.getByRole('insertion').filter({ hasText: 'mine' }).waitFor();
  await assertAccessible(page);
  await page.getByRole('button', { name: 'Redact' }).last().click();
  await confirm('Redact');
  await page.getByText('Its path and content were erased.').waitFor();
  assert.equal(await page.getByText('secret').count(), 0);

  await click('More actions');
  await click('Delete', 'menuitem');
  await confirm('Delete');
  await click('Changes', 'tab');
  await page.getByRole('link', { name: '/team/plan.md' }).first().click();
  await page.getByRole('button', { name: 'Restore' }).last().click();
  await confirm('Restore');
  await becomes('theirs\n2\n3\n4\n5\n');

  await page.goto('/dashboard/sessions/new');
  await choose(page, 'Agent', (await api.agent()).name);
  await choose(page, 'Memory', 'Notes');
  await page
    .getByRole('textbox', { name: 'Message' })
    .fill(stack.model.script(bash('echo agent > /mnt/memory/notes/team/plan.md')));
  await assertAccessible(page);
  await click('Start session');
  await becomes('agent\n');

  await click('Files', 'tab');
  await click('Notes', 'link');
  await click('team/', 'link');
  await click('plan.md', 'link');
  assert.equal(await content.inputValue(), 'agent\n');
});
