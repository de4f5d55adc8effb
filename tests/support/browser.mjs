// Real Chromium on the dashboard of a real server.
//
//   const page = await openDashboard(t, stack, '/settings', { expect: [/409/] });
//   await assertAccessible(page);
//
// The test fails on any console error, uncaught exception or breach of the Content-Security-Policy
// that matches no pattern of `expect`, and on any request that leaves the server. Chromium logs
// every 4xx and 5xx answer as an error.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import axe from 'axe-core';
import { launchChromium } from './chromium.mjs';

const PATIENCE_MS = 60_000;

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true };

let browser;
after(async () => (await browser)?.close());

/** Other options are those of Playwright's newContext(), such as `colorScheme`. */
export async function openDashboard(t, { server }, path = '/', { expect = [], ...options } = {}) {
  browser ??= launchChromium();
  const context = await (
    await browser
  ).newContext({
    viewport: { width: 1280, height: 800 },
    baseURL: server.url,
    locale: 'en-US',
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
    ...options,
  });
  const problems = [];
  // A stack of the test's own is stopped before the page is closed, which the page complains of.
  const note = (text) => server.process.killed || problems.push(text);

  context.setDefaultTimeout(PATIENCE_MS);
  context.on('weberror', (event) => note(event.error().stack));
  context.on('console', (message) => {
    if (message.type() === 'error') note(`${message.text()} (${message.location().url})`);
  });
  context.on('request', (request) => {
    if (!request.url().startsWith(`${server.url}/`)) note(`a request to ${request.url()}`);
  });
  t.after(async () => {
    await context.close();
    const unexpected = problems.filter((text) => !expect.some((pattern) => pattern.test(text)));
    assert.deepEqual(unexpected, []);
  });

  const page = await context.newPage();
  await page.goto(`/dashboard${path}`);
  return page;
}

async function seriousFindings(page) {
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

/** Of what the page shows now, in both themes. */
export async function assertAccessible(page) {
  await page.evaluate(`if (!window.axe) { ${axe.source} }`);
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await seriousFindings(page), []);
  }
}

/** Picks an option of one of the dashboard's selects. */
export async function choose(page, label, option) {
  await page.getByRole('combobox', { name: label, exact: true }).click();
  await page.getByRole('option', { name: option, exact: true }).click();
  await page.getByRole('listbox').waitFor({ state: 'hidden' });
}

/** Runs an item of the menu in the table row that holds `text`. */
export async function actOnRow(page, text, action) {
  await rowWith(page, text).getByRole('button').last().click();
  await page.getByRole('menuitem', { name: action }).click();
}

export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();

/** Types into fields, by their labels. */
export async function fill(scope, values) {
  for (const [label, value] of Object.entries(values))
    await scope.getByLabel(label, { exact: true }).fill(value);
}

/** Submits the open dialog, and waits for it to close. */
export async function submitDialog(page, button) {
  const dialog = page.getByRole('dialog');
  await press(dialog, button);
  await dialog.waitFor({ state: 'detached' });
}

/** Holds up the page's next such request until `act` is done. */
export function meanwhile(page, method, path, act) {
  let isDue = true;
  return page.route(`**${path}`, async (route) => {
    if (isDue && route.request().method() === method) {
      isDue = false;
      await act();
    }
    await route.continue();
  });
}

/** The table row that holds each of these texts. */
export const rowWith = (scope, ...texts) =>
  texts.reduce((rows, hasText) => rows.filter({ hasText }), scope.getByRole('row'));

/** Resolves once the page follows the change stream. */
export const untilLive = (page) =>
  page.getByText('Live', { exact: true }).waitFor({ state: 'attached' });
