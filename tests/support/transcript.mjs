// Steps on the dashboard's page of a session.
import { openDashboard } from './browser.mjs';
import { until } from './wait.mjs';

/** A new session, of an agent with this `definition` if one is given, and its page. */
export async function openSession(t, stack, { definition, ...options } = {}) {
  const session = await stack.api.session(definition);
  return { session, page: await openDashboard(t, stack, `/sessions/${session.id}`, options) };
}

export async function say(page, text) {
  const composer = page.getByRole('textbox', { name: 'Message' });
  await composer.fill(text);
  await composer.press('Enter');
  await until(async () => (await composer.inputValue()) === '');
}

export const reply = (page) => page.getByRole('article', { name: 'Agent' });

export const status = (page, name) =>
  page.getByRole('status').getByText(name, { exact: true }).waitFor();

export const distanceFromEnd = (page) =>
  page
    .getByRole('region', { name: 'Transcript' })
    .evaluate((list) => list.scrollHeight - list.clientHeight - list.scrollTop);

/** A headless browser shows all its tabs, so the page is only told otherwise. */
export const setHidden = (page, isHidden) =>
  page.evaluate(`
    Object.defineProperty(document, 'hidden', { value: ${isHidden}, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  `);
