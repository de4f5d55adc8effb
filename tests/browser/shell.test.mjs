import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  assertAccessible,
  openDashboard,
  PHONE,
  press,
  rowWith,
  untilLive,
} from '../support/browser.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';

const title = (page, name) => page.getByRole('heading', { level: 1, name, exact: true }).waitFor();
const isStream = (request) => request.url().includes('/changes/stream');

/** Headless Chromium shows every tab, so this says what the browser would. */
const setHidden = (page, isHidden) =>
  page.evaluate((value) => {
    const { document } = globalThis;
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, isHidden);

describe('the frame of the dashboard', () => {
  const stack = sharedStack();
  const addEnvironment = (name) => stack.api.post('/v1/environments', { name });

  test('the keyboard reaches pages, actions, rows and agents', async (t) => {
    const page = await openDashboard(t, stack, '/logs');
    await title(page, 'Logs');
    await page.keyboard.press('/');
    await page.keyboard.type('ge');
    await page.waitForURL('**/logs?q=ge');

    await page.keyboard.press('Control+k');
    await page.getByRole('option', { name: 'assistant', exact: true }).waitFor();
    await assertAccessible(page);
    await page.keyboard.type('new budget');
    await page.keyboard.press('Enter');
    await page.getByRole('dialog', { name: 'New budget' }).getByLabel('Limit').press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await addEnvironment('newest');
    await page.keyboard.type('ge');
    await page.getByRole('link', { name: 'newest' }).press('j');
    await page.keyboard.press('Enter');
    await title(page, 'default');

    await press(page, 'Search Ctrl K');
    await page.getByRole('combobox').fill('assistant');
    await page.getByRole('option', { name: 'assistant', exact: true }).click();
    await page.waitForURL('**/agents/agent_assistant');
  });

  test('the theme follows the system until another is chosen', async (t) => {
    const page = await openDashboard(t, stack, '/keys', { colorScheme: 'dark' });
    const isDark = async () => {
      await title(page, 'API keys');
      const color = await page
        .locator('body')
        .evaluate((body) => globalThis.getComputedStyle(body).backgroundColor);
      return Number(color.match(/\d+/)[0]) < 128;
    };
    assert.equal(await isDark(), true);
    await page.getByRole('radio', { name: 'Light theme' }).click();
    await page.reload();
    assert.equal(await isDark(), false);
  });

  test('an address that names nothing says so', async (t) => {
    const page = await openDashboard(t, stack, '/nowhere', { expect: [/404.*env_missing/] });
    await page.getByText('There is no such page').waitFor();
    await page.goto('/dashboard/environments/env_missing');
    await page.getByText('No environment has the id env_missing.').waitFor();
  });

  test('on a phone every page is in the drawer, and fits', async (t) => {
    await stack.api.session();
    const page = await openDashboard(t, stack, '/keys', PHONE);
    const links = page.getByRole('dialog').getByRole('link');
    await press(page, 'Navigation');
    await links.first().waitFor();
    await assertAccessible(page);

    for (const name of await links.allTextContents()) {
      await links.getByText(name, { exact: true }).click();
      await title(page, name);
      await page.getByLabel('Loading').first().waitFor({ state: 'detached' });
      const excess = await page
        .locator('.page-header, .page-body')
        .evaluateAll((parts) => parts.map((part) => part.scrollWidth - part.clientWidth));
      assert.deepEqual([...new Set(excess)], [0], name);
      await press(page, 'Navigation');
    }
  });

  test('a burst of changes costs few reads, and the last one shows', async (t) => {
    const page = await openDashboard(t, stack, '/environments');
    await untilLive(page);
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 30_000);
    let reads = 0;
    page.on('request', (request) => (reads += request.url().includes('/v1/environments')));

    for (let count = 1; count <= 30; count++) await addEnvironment(`burst ${count}`);
    assert.ok(reads <= 3, `${reads} reads while no time passed`);
    await page.clock.resume();
    await rowWith(page, 'burst 30').waitFor();
  });

  test('a hidden tab lets go of its stream, and catches up when it is shown', async (t) => {
    const page = await openDashboard(t, stack, '/environments');
    await untilLive(page);
    await addEnvironment('before');
    await rowWith(page, 'before').waitFor();

    await Promise.all([page.waitForEvent('requestfailed', isStream), setHidden(page, true)]);
    await addEnvironment('meanwhile');
    const [resumed] = await Promise.all([page.waitForRequest(isStream), setHidden(page, false)]);
    assert.match(await resumed.headerValue('last-event-id'), /^\d+$/);
    await rowWith(page, 'meanwhile').waitFor();
  });
});

test('without its server the dashboard says so, keeps what it had, and recovers', async (t) => {
  const stack = await ownStack(t);
  const page = await openDashboard(t, stack, '/keys', { expect: [/net::ERR_|50[23]/] });
  const warning = page.getByText('so this may be out of date');
  await page.getByText('No API keys').waitFor();
  await page.getByRole('link', { name: 'Environments' }).click();
  await rowWith(page, 'default').waitFor();
  await untilLive(page);

  await stack.server.stop();
  await warning.waitFor();
  assert.ok(await rowWith(page, 'default').isVisible());
  await page.getByRole('link', { name: 'Logs' }).click();
  await page.getByText('This page could not be shown').waitFor();
  await page.getByRole('link', { name: 'Environments' }).click();
  await rowWith(page, 'default').waitFor();
  await assertAccessible(page);

  await stack.server.start();
  await stack.api.post('/v1/environments', { name: 'afterwards' });
  await rowWith(page, 'afterwards').waitFor();
  await warning.waitFor({ state: 'detached' });
});
