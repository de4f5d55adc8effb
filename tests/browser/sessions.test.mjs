import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { toolset } from '../support/api.mjs';
import { actOnRow, assertAccessible, choose, openDashboard } from '../support/browser.mjs';
import { bash } from '../support/model.mjs';
import { ownStack } from '../support/stack.mjs';
import { openSession, reply, say, status } from '../support/transcript.mjs';
import { gate, until } from '../support/wait.mjs';

const tab = (page, name) => page.getByRole('tab', { name, exact: true }).click();

async function listed(page, ...titles) {
  const links = page.getByRole('table').getByRole('link');
  await until(async () => String(await links.allTextContents()) === String(titles), String(titles));
}

test('the list of sessions is live, paged and filtered by its address', async (t) => {
  const stack = await ownStack(t);
  const { api, model } = stack;
  const page = await openDashboard(t, stack, '/sessions');
  await page.getByText('No sessions yet').waitFor();
  const titled = async (title, definition) => {
    const session = await api.session(definition);
    await api.post(session.path, { title });
    return session;
  };

  const end = gate();
  await titled('calm');
  await (await titled('busy')).begin(model.script({ text: [end] }));
  const careful = { name: 'careful', tools: [toolset('always_ask')] };
  await (await titled('asking', careful)).say(model.script(bash('true')));
  await listed(page, 'asking', 'busy', 'calm');
  await page.getByRole('row', { name: 'asking Waiting careful' }).waitFor();
  await assertAccessible(page);

  await tab(page, 'Waiting');
  await listed(page, 'asking');
  await tab(page, 'Running');
  await page.reload();
  await listed(page, 'busy');
  end.open('Finished.');
  await page.getByText('No session matches').waitFor();
  await tab(page, 'All');
  await choose(page, 'Agent', 'assistant');
  await listed(page, 'busy', 'calm');
  assert.equal(new URL(page.url()).search, '?agent=agent_assistant');

  await actOnRow(page, 'calm', 'Archive');
  await page.getByRole('button', { name: 'Archive' }).click();
  await listed(page, 'busy');
  for (let count = 0; count < 50; count++) await api.session();
  await page.getByRole('button', { name: 'Show more' }).click();
  await page.getByRole('link', { name: 'busy' }).waitFor();
  await tab(page, 'Archived');
  await listed(page, 'calm');
});

test('a session is started, renamed, stopped, archived and deleted', async (t) => {
  const stack = await ownStack(t);
  const page = await openDashboard(t, stack, '/sessions/new', { expect: [/status of 404/] });
  const act = async (name) => {
    await page.getByRole('button', { name: 'Session actions' }).click();
    await page.getByRole('menuitem', { name }).click();
  };

  await page.getByLabel('Message').fill(stack.model.scriptFor('Start a job', bash('sleep 1001 &')));
  await assertAccessible(page);
  await page.getByLabel('Message').press('Enter');
  await page.getByRole('heading', { name: 'Start a job' }).waitFor();
  await reply(page).getByText('done').waitFor();

  await act('Rename');
  await page.getByLabel('Title').fill('Renamed');
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Renamed' }).waitFor();

  await until(() => stack.server.isRunning('sleep 1001'));
  await act('Stop all processes');
  await page.getByText('Stopped the session').waitFor();
  assert.equal(stack.server.isRunning('sleep 1001'), false);

  await act('Archive');
  await page.getByRole('button', { name: 'Archive' }).click();
  await status(page, 'Archived');
  assert.equal(await page.getByRole('textbox').count(), 0);

  const address = page.url();
  await act('Delete');
  await page.getByRole('button', { name: 'Delete' }).click();
  await page.getByText('No sessions yet').waitFor();
  await page.goto(address);
  await page.getByText('Not found').waitFor();
});

test('the debug view has timing, events, attempts, usage, thinking and JSON', async (t) => {
  const stack = await ownStack(t, { provider: 'anthropic' });
  await stack.api.post('/v1/x/prices', {
    provider: 'anthropic',
    model: 'scripted',
    input: 1000,
    output: 2000,
  });
  const { page, session } = await openSession(t, stack, {
    definition: { tools: [toolset('always_ask')] },
  });
  const details = page.getByRole('complementary', { name: 'Details' });
  const steps = [
    { thinking: 'A shell will tell.', ...bash('echo $((5 * 5))x') },
    { status: 401 },
    'At last.',
  ];
  await say(page, stack.model.scriptFor('Look into it', ...steps));
  await page.getByRole('button', { name: 'Approve' }).click();
  await page.getByRole('alert').waitFor();
  await status(page, 'Idle');

  await tab(page, 'Debug');
  await page.getByRole('button', { name: 'Run echo' }).click();
  assert.deepEqual(
    await page
      .locator('[data-bar][style]')
      .evaluateAll((bars) => bars.map((bar) => bar.dataset.bar)),
    ['failed', 'model', 'wait', 'tool', 'failed'],
  );
  await details.getByText('25x').waitFor();
  await assertAccessible(page);

  await tab(page, 'Attempts');
  await page
    .getByRole('row', { name: /Failed.*2 requests \(1 failed\)/ })
    .getByRole('button', { name: 'Retry' })
    .click();
  await page.getByRole('row', { name: 'Completed' }).waitFor();
  await assertAccessible(page);

  await tab(page, 'Usage');
  await page.getByRole('definition').getByText('$0.24').waitFor();
  await page.getByText('Estimated from prices').waitFor();
  await page
    .getByRole('row', { name: /Reported \$0.12 Estimated/ })
    .nth(1)
    .waitFor();
  await assertAccessible(page);

  await tab(page, 'Thinking');
  await page.getByText(/Thought for [\d.]+ m?s/).waitFor();
  await page.getByRole('link', { name: /^Event \d+/ }).click();
  await details.getByText('A shell will tell.').waitFor();
  assert.doesNotMatch(await page.content(), /signed:/);

  const rows = page.getByRole('region', { name: 'Events' }).getByRole('button');
  await choose(page, 'Kind', 'Errors');
  await until(async () => (await rows.count()) === 2);
  await page.getByLabel('Search events').fill('401');
  await until(async () => (await rows.count()) === 1);
  await rows.click();
  await page.reload();
  await details.getByText('"exhausted"').waitFor();
  await assertAccessible(page);

  await tab(page, 'JSON');
  await page.getByText(`"${session.id}"`).waitFor();
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: /\d+ events/ }).click();
  const lines = fs
    .readFileSync(await (await download).path(), 'utf8')
    .trimEnd()
    .split('\n');
  assert.deepEqual(
    lines.map((line) => JSON.parse(line)),
    await session.events(),
  );
});
