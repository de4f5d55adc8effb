import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  actOnRow,
  assertAccessible,
  fill,
  openDashboard,
  press,
  rowWith,
  submitDialog,
  untilLive,
} from '../support/browser.mjs';
import { ownStack } from '../support/stack.mjs';

const signInScreen = (page) => page.getByRole('heading', { name: 'Sign in to Managed Agents' });

async function signIn(page, key) {
  await fill(page, { 'API key': key });
  await press(page, 'Sign in');
}

async function createKey({ api }, name) {
  const key = await api.post('/v1/api-keys', { name });
  api.key ??= key.secret_key;
  return key;
}

test('a key is exchanged for a sign-in, which lasts until signing out', async (t) => {
  const stack = await ownStack(t);
  const { secret_key: key } = await createKey(stack, 'mine');
  const page = await openDashboard(t, stack, '/keys', { expect: [/401/] });

  for (const wrong of ['ma_wrong', 'ключ']) {
    await signIn(page, wrong);
    await page.getByText('This is not a key of this server').waitFor();
  }
  await assertAccessible(page);
  await signIn(page, ` ${key} `);
  await rowWith(page, 'mine').waitFor();
  await page.reload();
  await rowWith(page, 'mine').waitFor();

  const kept = await page.context().storageState();
  assert.deepEqual(
    kept.cookies.map(({ httpOnly }) => httpOnly),
    [true],
  );
  assert.ok(!JSON.stringify(kept).includes(key));

  await press(page, 'Sign out');
  await signInScreen(page).waitFor();
  assert.deepEqual(
    (await page.context().storageState()).origins.flatMap((origin) => origin.localStorage),
    [],
  );
});

test('signing out reaches every tab, even if it does not reach the server', async (t) => {
  const stack = await ownStack(t);
  const { secret_key: key } = await createKey(stack, 'mine');
  const page = await openDashboard(t, stack, '/keys', { expect: [/401|ERR_FAILED/] });
  await signIn(page, key);
  await rowWith(page, 'mine').waitFor();
  const other = await page.context().newPage();
  await other.goto(page.url());
  await rowWith(other, 'mine').waitFor();
  await untilLive(other);

  await page.route('**/v1/x/sign-in', (route) =>
    route.request().method() === 'DELETE' ? route.abort() : route.continue(),
  );
  await press(page, 'Sign out');
  for (const tab of [page, other]) await signInScreen(tab).waitFor();
});

test('creating the first key does not lock its maker out', async (t) => {
  const stack = await ownStack(t);
  const page = await openDashboard(t, stack, '/keys');
  await page.getByText('No API keys').waitFor();
  await untilLive(page);

  await press(page, 'New key');
  await fill(page, { Name: 'first' });
  await press(page, 'Create key');
  stack.api.key = await page.getByRole('dialog').locator('pre').textContent();
  await assertAccessible(page);
  await submitDialog(page, 'Done');

  await createKey(stack, 'second');
  await rowWith(page, 'second').waitFor();
  await actOnRow(page, 'second', 'Revoke');
  await submitDialog(page, 'Revoke');
  await rowWith(page, 'second').waitFor({ state: 'detached' });
  await page.reload();
  await rowWith(page, 'first').waitFor();
});

test('an open page asks for a key once it needs one, and again when that is revoked', async (t) => {
  const stack = await ownStack(t);
  const page = await openDashboard(t, stack, '/environments', { expect: [/401/] });
  await untilLive(page);

  await createKey(stack, 'admin');
  const visitor = await createKey(stack, 'visitor');
  await signIn(page, visitor.secret_key);
  await rowWith(page, 'default').waitFor();

  await stack.api.json('DELETE', `/v1/api-keys/${visitor.id}`);
  await signInScreen(page).waitFor();
});
