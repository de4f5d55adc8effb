import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, openDashboard } from '../support/browser.mjs';
import { ownStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

test('the palette leads to a search, and a result to its message', async (t) => {
  const stack = await ownStack(t);
  const { api, model } = stack;
  const session = await api.session(undefined, { title: 'Desserts' });
  await session.say(model.scriptFor('First?', 'Try <img src=x> crème brûlée.'));
  for (let turn = 0; turn < 15; turn++) await session.say(`And then ${turn}?`);
  await until(async () => (await api.get('/v1/x/search?q=brulee')).data.length);

  const page = await openDashboard(t, stack, '/sessions');
  await page.getByRole('link', { name: 'Desserts' }).waitFor();
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Search' }).fill('BRULEE');
  await page.getByRole('option', { name: 'Search messages for “BRULEE”' }).click();
  const result = page.getByRole('link', { name: 'Try <img src=x> crème brûlée' });
  assert.equal(await result.locator('mark').textContent(), 'brûlée');
  await assertAccessible(page);

  await result.click();
  const row = page.locator('.transcript-row[aria-current=true]');
  assert.match(await row.textContent(), /crème brûlée/);
  await until(async () => ((await row.boundingBox())?.y ?? -1) > 0);
  await page.getByRole('button', { name: 'Latest' }).waitFor();

  await page.goBack();
  await page.getByRole('searchbox').fill('absent');
  await page.getByText('Nothing matches').waitFor();
});
