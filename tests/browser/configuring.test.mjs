import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  actOnRow,
  assertAccessible,
  choose,
  fill,
  openDashboard,
  press,
  rowWith,
  submitDialog,
} from '../support/browser.mjs';
import { sharedStack } from '../support/stack.mjs';

describe('configuring from the dashboard', () => {
  const stack = sharedStack();
  const list = async (path) => (await stack.api.get(path)).data;

  async function more(page, action) {
    await press(page, 'More actions');
    await page.getByRole('menuitem', { name: action }).click();
    await submitDialog(page, action);
  }

  test('an environment is created, edited, given a worker key, archived and deleted', async (t) => {
    const page = await openDashboard(t, stack, '/environments?new=1', { expect: [/400/] });
    await press(page, 'Create environment');
    await page.getByText('Name cannot be empty.').waitFor();
    await assertAccessible(page);
    await fill(page, { Name: '<b>farm</b>', 'Command timeout': '90' });
    await submitDialog(page, 'Create environment');
    await page.getByRole('heading', { name: '<b>farm</b>' }).waitFor();

    await press(page, 'Edit');
    await choose(page, 'Backend', 'Self-hosted workers');
    await submitDialog(page, 'Save');
    await page.getByText('is not registered').waitFor();
    const [{ id, config }] = await list('/v1/environments');
    assert.deepEqual(config, { type: 'self_hosted', timeout: 90 });

    await press(page, 'New worker key');
    await fill(page, { Name: 'rack' });
    await choose(page, 'Expires', 'In 7 days');
    await press(page, 'Create key');
    assert.match(await page.getByRole('dialog').locator('pre').textContent(), /^mawk_\S{20}/);
    await submitDialog(page, 'Done');
    await rowWith(page, 'rack', 'Active', /in [67]d/).waitFor();
    await assertAccessible(page);
    await actOnRow(page, 'rack', 'Revoke');
    await submitDialog(page, 'Revoke');
    await rowWith(page, 'rack', 'Revoked').waitFor();

    await more(page, 'Archive');
    await page.getByText('Archived', { exact: true }).waitFor();
    await more(page, 'Delete');
    await stack.api.refused(404, /No environment/, 'GET', `/v1/environments/${id}`);
  });

  test('a provider is added and tested, has presets, and is deleted once they are archived', async (t) => {
    const page = await openDashboard(t, stack, '/providers', { expect: [/409/] });
    await page.getByText('No providers').waitFor();
    await press(page, 'New provider');
    await choose(page, 'Vendor', 'Any server compatible with OpenAI');
    await fill(page, { Name: 'lab', 'Base URL': stack.model.url, 'API key': 'first-key' });
    await submitDialog(page, 'Add provider');

    await actOnRow(page, 'lab', 'Replace the key');
    await fill(page, { 'API key': 'second-key' });
    await submitDialog(page, 'Replace');
    await actOnRow(page, 'lab', 'Test');
    await fill(page, { Model: 'scripted' });
    await press(page, 'Test');
    await page.getByText('The check passed').waitFor();
    assert.equal(stack.model.requests.at(-1).headers.authorization, 'Bearer second-key');
    await assertAccessible(page);
    await submitDialog(page, 'Close');

    await page.getByRole('tab', { name: 'Presets' }).click();
    await press(page, 'New preset');
    await fill(page, { Name: 'quick', Settings: '{"effort": "low"}' });
    await choose(page, 'Model', 'scripted');
    await assertAccessible(page);
    await submitDialog(page, 'Create preset');
    await actOnRow(page, 'quick', 'Duplicate');
    await fill(page, { Name: 'twin' });
    await submitDialog(page, 'Create preset');
    await rowWith(page, 'twin', 'lab/scripted', 'effort low').waitFor();
    await actOnRow(page, 'twin', 'Archive');
    await submitDialog(page, 'Archive');

    await page.getByRole('tab', { name: 'Providers' }).click();
    await actOnRow(page, 'openai_compatible', 'Delete');
    await press(page, 'Delete');
    await page.getByRole('alert').getByText('quick').waitFor();
    await stack.api.post('/v1/x/model-presets/quick/archive');
    await submitDialog(page, 'Delete');
    await page.getByText('No providers').waitFor();
  });

  test('a price is set, and a budget then follows what is spent', async (t) => {
    const page = await openDashboard(t, stack, '/providers/prices?q=scripted');
    await page.getByText('No price matches').waitFor();
    await press(page, 'Set a price');
    await fill(page, {
      'Provider or vendor': 'openai_compatible',
      Model: 'scripted',
      Input: 'much',
      Output: '0',
    });
    await press(page, 'Save price');
    await page.getByText('Enter a number').waitFor();
    await fill(page, { Input: '10000' });
    await submitDialog(page, 'Save price');
    await rowWith(page, 'scripted', 'Yours', '$10,000.00').waitFor();
    await assertAccessible(page);

    await page.getByRole('link', { name: 'Budgets' }).click();
    await press(page, 'New budget');
    await choose(page, 'Covers', 'Agent: assistant');
    await fill(page, { Limit: '$4.35' });
    await submitDialog(page, 'Create budget');
    const [{ limit, agent_id }] = await list('/v1/x/budgets');
    assert.deepEqual([limit.amount, agent_id], ['435', 'agent_assistant']);

    await (await stack.api.session()).say('Hello'); // 100 tokens in, which cost a dollar
    await rowWith(page, 'Agent: assistant', '22%', '$1.00 of $4.35').waitFor();
    await rowWith(page, 'openai_compatible/scripted', '$1.00').waitFor();
    await assertAccessible(page);

    await actOnRow(page, 'Monthly', 'Change');
    await fill(page, { Limit: '2' });
    await submitDialog(page, 'Save');
    await actOnRow(page, '50%', 'Remove');
    await submitDialog(page, 'Remove');
    await page.getByText('No budgets').waitFor();

    await page.goto('/dashboard/providers/prices');
    await actOnRow(page, 'Yours', 'Remove');
    await submitDialog(page, 'Remove');
    await rowWith(page, 'Yours').waitFor({ state: 'detached' });
  });
});
