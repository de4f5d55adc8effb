import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Session } from '../support/api.mjs';
import { assertAccessible, choose, openDashboard } from '../support/browser.mjs';
import { sh } from '../support/snapshots.mjs';
import { ownStack } from '../support/stack.mjs';

test('a workspace is browsed and restored, and a session forked from a turn', async (t) => {
  const stack = await ownStack(t);
  const session = await stack.api.session();
  await sh(
    stack,
    session,
    'mkdir src; echo "first draft" > "src/a #1.txt"; ln -s src link; seq 999 > numbers.csv; touch \u202etxt.exe',
  );
  await sh(stack, session, 'echo "second draft" > "src/a #1.txt"');
  const page = await openDashboard(t, stack, `/sessions/${session.id}`);
  const click = (name, role = 'button') => page.getByRole(role, { name, exact: true }).click();
  const generation = page.getByRole('combobox', { name: 'Generation' });
  const confirm = async (name) => {
    await assertAccessible(page);
    await page.getByRole('dialog').getByRole('button', { name }).click();
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
  };

  await click('Workspace', 'tab');
  await page.getByText(String.raw`\u{202e}txt.exe`).waitFor();
  await click('directory src', 'link');
  await assertAccessible(page);
  await click('file a #1.txt', 'link');
  await page.getByText('second draft').waitFor();
  await choose(page, 'Generation', '1 · After a turn');
  await page.getByText('first draft').waitFor();
  const [download] = await Promise.all([page.waitForEvent('download'), click('Download')]);
  assert.equal(fs.readFileSync(await download.path(), 'utf8'), 'first draft\n');

  await click('Restore');
  await confirm('Restore');
  await generation.getByText('4 · Restored from 1').waitFor();
  assert.match(await sh(stack, session, 'cat src/*'), /first draft/);
  await generation.getByText('5 · After a turn', { exact: true }).waitFor();

  await click('Transcript', 'tab');
  await page.getByRole('button', { name: 'Fork from here' }).nth(1).click();
  await confirm('Fork');
  await page.getByRole('link', { name: 'Source' }).waitFor();
  const child = new Session(stack.api, page.url().split('/').at(-1));
  assert.match(await sh(stack, child, 'cat src/*'), /second draft/);
});
