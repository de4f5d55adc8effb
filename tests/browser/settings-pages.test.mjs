import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  assertAccessible,
  choose,
  fill,
  meanwhile,
  openDashboard,
  press,
  rowWith,
  submitDialog,
  untilLive,
} from '../support/browser.mjs';
import { PROVIDER_KEY, sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

describe('the settings pages', () => {
  const stack = sharedStack();
  const saved = async () => (await stack.api.get('/v1/x/settings')).saved_config;
  const tab = (page, name) => page.getByRole('tab', { name }).click();

  async function save(page) {
    await press(page, 'Save settings');
    await page.getByText('Unsaved').waitFor({ state: 'detached' });
  }

  async function saveElsewhere(section, options) {
    const { revision, saved_config: config } = await stack.api.get('/v1/x/settings');
    Object.assign(config[section].options, options);
    await stack.api.json('PUT', '/v1/x/settings', { revision, config });
  }

  test('a refused value is marked at its field, and a good one is saved and in effect', async (t) => {
    const page = await openDashboard(t, stack, '/settings/loop-engine', { expect: [/422/] });
    await fill(page, { 'Steps in a turn': '0' });
    await press(page, 'Save settings');
    await page.getByText('Steps in a turn must be at least 1.').waitFor();
    assert.equal(await page.getByLabel('Steps in a turn').getAttribute('aria-invalid'), 'true');
    await assertAccessible(page);

    await fill(page, { 'Steps in a turn': '77' });
    await save(page);
    await rowWith(page, /default_max_steps7777/).waitFor();
    assert.equal((await saved()).loop_engine.options.default_max_steps, 77);
  });

  test('the form and the JSON are two views of one edit, which outlives the page', async (t) => {
    const page = await openDashboard(t, stack, '/settings/sandbox');
    const json = page.getByLabel('Sandbox as JSON');
    await fill(page, { 'Command timeout': '41' });
    await tab(page, 'JSON');
    const text = await json.inputValue();
    assert.equal(JSON.parse(text).options.timeout_seconds, 41);

    await json.fill(`${text},`);
    await press(page, 'Save settings');
    await page.getByText('This is not JSON').waitFor();
    await assertAccessible(page);

    await json.fill(text.replace('41', '42'));
    await page.getByRole('link', { name: 'Logs' }).click();
    await page.getByRole('link', { name: 'Settings' }).click();
    await tab(page, 'Sandbox');
    assert.equal(await page.getByLabel('Command timeout').inputValue(), '42');
    await save(page);
    assert.equal((await saved()).sandbox.options.timeout_seconds, 42);
  });

  test('what is typed during a save stays', async (t) => {
    const page = await openDashboard(t, stack, '/settings/sandbox');
    await fill(page, { 'Command timeout': '51' });
    await meanwhile(page, 'PUT', '/v1/x/settings', () => fill(page, { 'Command timeout': '52' }));
    await press(page, 'Save settings');
    await page.getByText('Settings saved').waitFor();
    assert.equal(await page.getByLabel('Command timeout').inputValue(), '52');
    await save(page);
    assert.equal((await saved()).sandbox.options.timeout_seconds, 52);
  });

  test('each section can be checked', async (t) => {
    const page = await openDashboard(t, stack, '/settings');
    for (const name of ['Models', 'Loop engine', 'Storage', 'Memory', 'Sandbox']) {
      await tab(page, name);
      await page.getByRole('heading', { name }).waitFor();
      await press(page, 'Check configuration');
      // Storage has two: the database and the files.
      await page
        .getByText('The check passed')
        .nth(name === 'Storage' ? 1 : 0)
        .waitFor();
      await assertAccessible(page);
    }
  });

  test('the stored key survives an edit, and is not carried over to another vendor', async (t) => {
    const page = await openDashboard(t, stack, '/settings/models');
    await fill(page, { 'API key': 'a slip' });
    await fill(page, { 'API key': '', Fallbacks: 'one, two' });
    await save(page);
    assert.deepEqual((await saved()).model.options.fallbacks, ['one', 'two']);
    await (await stack.api.session()).say('Hello');
    assert.equal(stack.model.requests.at(-1).headers.authorization, `Bearer ${PROVIDER_KEY}`);

    await choose(page, 'Vendor', 'DeepSeek');
    await tab(page, 'JSON');
    assert.deepEqual(JSON.parse(await page.getByLabel('Models as JSON').inputValue()), {
      vendor: 'deepseek',
      options: {},
    });
  });

  test('a change from elsewhere is shown beside the edit, and both are kept', async (t) => {
    const page = await openDashboard(t, stack, '/settings/loop-engine');
    await fill(page, { 'Model attempts': '3' });
    await saveElsewhere('loop_engine', { model_attempts: 9, drain_seconds: 5 });
    await page.getByText('Someone else changed these settings').waitFor();
    await rowWith(
      page.getByRole('table', { name: 'Their changes' }),
      'model_attempts693',
    ).waitFor();
    assert.ok(await page.getByRole('button', { name: 'Save settings' }).isDisabled());
    await assertAccessible(page);

    await press(page, 'Keep my changes');
    await save(page);
    const { model_attempts, drain_seconds } = (await saved()).loop_engine.options;
    assert.deepEqual({ model_attempts, drain_seconds }, { model_attempts: 3, drain_seconds: 5 });
  });

  test('a save that loses a race overwrites nothing and loses nothing', async (t) => {
    const page = await openDashboard(t, stack, '/settings/loop-engine', { expect: [/409/] });
    let hasRaced = false;
    await page.route('**/v1/x/settings', async (route) => {
      if (route.request().method() === 'PUT' && !hasRaced) {
        hasRaced = true;
        await saveElsewhere('sandbox', { timeout_seconds: 123 });
      }
      await route.continue();
    });
    await fill(page, { 'Repeated calls': '12' });
    await save(page);
    const { loop_engine, sandbox } = await saved();
    assert.deepEqual(
      [loop_engine.options.max_repeated_calls, sandbox.options.timeout_seconds],
      [12, 123],
    );
  });

  // No setting needs a restart yet, so the server's answer is amended to say that one does.
  test('a restart that is required can be started from the page', async (t) => {
    const page = await openDashboard(t, stack, '/logs', { expect: [/net::ERR_|50[23]/] });
    const json = { ...(await stack.api.get('/v1/x/settings')), restart_required: true };
    await page.route('**/v1/x/settings', (route) => route.fulfill({ json }));
    const startedAt = async () => (await stack.api.get('/v1/x/runtime')).started_at;
    const before = await startedAt();

    await page.getByRole('link', { name: 'Settings' }).click();
    await press(page, 'Restart now');
    await submitDialog(page, 'Restart');
    await until(async () => (await startedAt().catch(() => before)) !== before);
    await untilLive(page);
  });
});
