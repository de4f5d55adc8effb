import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { confirm, toolset, waitingFor } from '../support/api.mjs';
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
import { bash } from '../support/model.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

test('the overview follows what runs, what waits, and what it all came to', async (t) => {
  const { api, model, ...stack } = await ownStack(t);
  await api.post('/v1/x/prices', {
    provider: 'openai_compatible',
    model: 'scripted',
    input: 10_000,
    output: 0,
  });
  const session = await api.session({ name: 'careful', tools: [toolset('always_ask')] });
  const page = await openDashboard(t, stack);
  const region = (name) => page.getByRole('region', { name });
  const chart = (name) => page.getByRole('figure', { name }).locator('figcaption');
  await page.getByText('No session is running.').waitFor();

  const reply = gate();
  const turn = await session.begin(model.script(() => reply, 'Done.'));
  await region('Running now').getByText('careful').waitFor();
  reply.open(bash('echo hello'));
  await region('Waiting for approval').getByText('echo hello').waitFor();
  await page.getByRole('link', { name: 'Approvals 1' }).waitFor();
  await assertAccessible(page);

  await session.send(confirm(waitingFor(await turn.done)[0], 'deny'));
  await page.getByText('Nothing is waiting for you.').waitFor();
  await chart('Cost').getByText('$2.00').waitFor();
  await chart('Tokens').getByText('220').waitFor();
  await session.say(model.script({ status: 401 }));
  await chart('Errors').filter({ hasText: 'Turns1Model requests1' }).waitFor();

  await page.getByRole('radio', { name: '7 days' }).click();
  await page.waitForURL('**?range=7d');
  const bars = page.locator('[aria-label="Cost by period"][aria-valuemax="6"]');
  for (let count = 0; count < 7; count++) await bars.press('ArrowLeft');
  assert.match(await bars.getAttribute('aria-valuetext'), /^\w+ \d+: \$0\.00$/);
});

describe('operating from the dashboard', () => {
  const stack = sharedStack();

  test('a drained runner holds a turn until it is resumed', async (t) => {
    const page = await openDashboard(t, stack, '/runner');
    await press(page, 'Drain');
    await page.getByText('The runner is drained').waitFor();
    const session = await stack.api.session();
    await session.begin('Hello');
    await rowWith(page, session.id, 'Queued').waitFor();
    await assertAccessible(page);

    await press(page, 'Resume');
    await rowWith(page, session.id, 'Completed').waitFor();
  });

  async function busySession() {
    const session = await stack.api.session();
    await session.begin(stack.model.script(bash('sleep 1000')));
    await until(() => stack.server.isRunning('sleep 1000'));
    return session;
  }

  test('a run is cancelled and retried', async (t) => {
    const session = await busySession();
    const page = await openDashboard(t, stack, '/runner');
    await actOnRow(page, 'Running', 'Cancel');
    await actOnRow(page, 'Cancelled', 'Retry');
    await rowWith(page, session.id, 'Completed').waitFor();

    await page.getByRole('radio', { name: 'Unsuccessful' }).click();
    await rowWith(page, 'Completed').first().waitFor({ state: 'detached' });
    await rowWith(page, session.id, 'Cancelled').waitFor();
  });

  test('a sandbox is stopped', async (t) => {
    await busySession();
    const page = await openDashboard(t, stack, '/runner');
    await actOnRow(page, 'Busy', 'Stop');
    await submitDialog(page, 'Stop');
    await page.getByText('No sandboxes').waitFor();
    assert.ok(!stack.server.isRunning('sleep 1000'));
  });

  test('the logs are searched and filtered, and a line leads to its session', async (t) => {
    const session = await stack.api.session();
    const page = await openDashboard(t, stack, '/logs');
    await fill(page, { 'Search the logs': 'no line says this' });
    await page.getByText('No lines').waitFor();

    await fill(page, { 'Search the logs': session.id });
    await session.say('Hello');
    await page.getByText('/messages').click();
    await assertAccessible(page);
    const link = page.getByRole('link', { name: 'Open the session' });
    assert.equal(await link.getAttribute('href'), `/dashboard/sessions/${session.id}`);

    await choose(page, 'Level', 'Errors');
    await page.getByText('No lines').waitFor();
  });

  test('the API reference has every route of the OpenAPI document', async (t) => {
    const document = await stack.api.get('/v1/x/openapi.json');
    const operations = Object.values(document.paths).flatMap(Object.values);
    const page = await openDashboard(t, stack, '/reference');
    const links = page.getByRole('table').getByRole('link');
    await links.first().waitFor();
    assert.equal(await links.count(), operations.length);
    await assertAccessible(page);

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      press(page, 'openapi.json'),
    ]);
    assert.deepEqual(JSON.parse(fs.readFileSync(await download.path())), document);

    await fill(page, { 'Search routes': 'create budget' });
    await page.getByRole('link', { name: 'POST /v1/x/budgets', exact: true }).click();
    const body = page.getByRole('region', { name: 'Request body' });
    await body.getByText('"daily" | "monthly"').waitFor();
    await body.getByText('Members').click();
    await body.getByText('currency', { exact: true }).waitFor();
    await assertAccessible(page);

    for (const { operationId, summary } of operations) {
      await page.evaluate((id) => globalThis.history.replaceState(null, '', id), operationId);
      await page.getByText(summary.replaceAll('`', '')).first().waitFor();
    }
  });
});
