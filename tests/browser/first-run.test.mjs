import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Api } from '../support/api.mjs';
import { assertAccessible, choose, fill, openDashboard, press } from '../support/browser.mjs';
import { ScriptedModel } from '../support/model.mjs';
import { Server } from '../support/server.mjs';

/** A workspace as `init` leaves it. `environmentOf` gives the server's variables. */
async function newWorkspace(t, environmentOf = () => ({})) {
  const model = await new ScriptedModel().start();
  const server = await new Server({ env: environmentOf(model) }).start();
  t.after(async () => {
    await server.hurry();
    model.stop();
  });
  return { model, server, api: new Api(server) };
}

test('the first run leads from nothing to a reply', async (t) => {
  const { model, api, ...stack } = await newWorkspace(t);
  const page = await openDashboard(t, stack, '', { expect: [/422.*settings\/test/] });
  await page.waitForURL('**/welcome');

  await choose(page, 'Vendor', 'Any server compatible with OpenAI');
  await press(page, 'Test and continue');
  await page.getByText('Base URL is required').waitFor();
  await assertAccessible(page);

  model.intercept = ({ headers }) =>
    headers.authorization === 'Bearer right' ? undefined : { status: 401 };
  await fill(page, { 'Base URL': model.url, 'API key': 'wrong', Model: 'scripted' });
  await press(page, 'Test and continue');
  await page.getByText('The check failed').waitFor();
  assert.equal((await api.get('/v1/x/settings')).saved_config.model.base_url, undefined);

  await fill(page, { 'API key': 'right' });
  await press(page, 'Test and continue');
  await page.getByRole('radio', { name: /^Coding agent/ }).click();
  await assertAccessible(page);
  await press(page, 'Create agent');

  await fill(page, { 'Message to Coding agent': model.script('Hello from the model.') });
  await press(page, 'Start the session');
  await page.getByText('Hello from the model.').waitFor();
  assert.match(model.requests.at(-1).system, /software engineer/);

  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByRole('heading', { name: 'Activity' }).waitFor();
});

test('a key in the environment and the starter agent are used as they are', async (t) => {
  const { model, api, ...stack } = await newWorkspace(t, ({ url }) => ({
    ANTHROPIC_API_KEY: 'from-the-environment',
    ANTHROPIC_BASE_URL: url,
  }));
  const { revision } = await api.get('/v1/x/settings');
  model.fallback = 'I can run commands.';
  const page = await openDashboard(t, stack);

  await page.getByText('The server already has this connection').waitFor();
  assert.equal(await page.getByLabel('API key').inputValue(), '${ANTHROPIC_API_KEY}');
  await press(page, 'Test and continue');
  await press(page, 'Use this agent');
  await press(page, 'Start the session');
  await page.getByText('I can run commands.').waitFor();

  assert.equal((await api.get('/v1/x/settings')).revision, revision);
  assert.equal((await api.get('/v1/agents')).data.length, 1);
});

test('setup can be skipped for good, and the overview then says what is missing', async (t) => {
  const page = await openDashboard(t, await newWorkspace(t));
  await press(page, 'Skip setup');
  await page.reload();
  await page.getByText('No default model').waitFor();
  await page.getByText('None in this period').first().waitFor();
  await assertAccessible(page);
});
