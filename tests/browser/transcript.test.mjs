import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ofType, textOf, userMessage } from '../support/api.mjs';
import { assertAccessible, openDashboard } from '../support/browser.mjs';
import { bash, call } from '../support/model.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import {
  distanceFromEnd,
  openSession,
  reply,
  say,
  status,
  setHidden,
} from '../support/transcript.mjs';
import { gate, until } from '../support/wait.mjs';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

describe('the transcript', () => {
  const stack = sharedStack();
  const { model } = stack;

  test('a reply streams in as Markdown, with highlighted code and its thinking', async (t) => {
    const { page } = await openSession(t, stack);
    const rest = gate();
    await say(
      page,
      model.script({ thinking: 'Let me weigh this.', text: ['A **bold** start', rest] }),
    );

    await reply(page).locator('strong', { hasText: 'bold' }).waitFor();
    assert.equal(await reply(page).getAttribute('aria-busy'), 'true');
    await status(page, 'Running');
    rest.open('.\n\n```js\nconst a = 1;\n```\n\n| x | y |\n|---|--:|\n| 1 | 2 |');
    await status(page, 'Idle');

    assert.equal(await reply(page).count(), 1);
    assert.equal(await reply(page).locator('.hljs-keyword').textContent(), 'const');
    assert.deepEqual(await reply(page).getByRole('cell').allTextContents(), ['1', '2']);
    await page.getByRole('button', { name: 'Thinking' }).click();
    await page.getByText('Let me weigh this.').waitFor();
    await assertAccessible(page);
  });

  test('calls are named by what they do, and show diffs, pictures and failures', async (t) => {
    const { page } = await openSession(t, stack, { viewport: { width: 1280, height: 1200 } });
    const edit = { file_path: 'a.py', old_string: 'x = 1', new_string: 'x = 2' };
    await say(
      page,
      model.script(
        call('write', { file_path: 'a.py', content: 'x = 1\n' }),
        call('edit', edit),
        bash(`echo ${PIXEL} | base64 -d > dot.png`),
        call('read', { file_path: 'dot.png' }),
        bash('cat missing'),
      ),
    );
    await reply(page).getByText('done').waitFor();

    assert.equal(await page.locator('del').textContent(), 'x = 1');
    assert.equal(await page.locator('ins').textContent(), 'x = 2');
    const picture = page.getByRole('img', { name: 'Attached picture' });
    await until(async () => (await picture.evaluate((image) => image.naturalWidth)) === 1);
    await page.getByRole('button', { name: 'Run cat missing Failed' }).waitFor();
    await page.getByText('No such file or directory').waitFor();
    await page.getByRole('button', { name: 'Write a.py' }).click();
    await page.getByText('wrote 6 bytes').waitFor();
    await assertAccessible(page);
  });

  test('a command prints as it runs, a message queues behind it, and it can be interrupted', async (t) => {
    const { page, session } = await openSession(t, stack);
    await say(
      page,
      model.script(bash(String.raw`printf '\033[31m1%%\r%s\033[0m\n' half-$((2*4)); sleep 1000`)),
    );
    await page.getByText('half-8', { exact: true }).waitFor();

    await say(page, model.scriptFor('Do this instead.', 'Changed course.'));
    const queued = page
      .getByRole('article', { name: 'User' })
      .filter({ hasText: 'Do this instead.' });
    await queued.getByText('Queued').waitFor();
    await assertAccessible(page);
    await page.getByRole('button', { name: 'Interrupt' }).click();

    await reply(page).getByText('Changed course.').waitFor();
    await page.getByText('Interrupted', { exact: true }).waitFor();
    assert.doesNotMatch(await queued.textContent(), /Queued/);
    assert.equal(ofType(await session.settled(), 'user.interrupt').length, 1);
    assert.equal(stack.server.isRunning('sleep 1000'), false);
  });

  test('a reload in mid-reply keeps the text so far and the draft', async (t) => {
    const { page } = await openSession(t, stack);
    const [middle, end] = [gate(), gate()];
    await say(page, model.script({ text: ['One, ', middle, end] }));
    await reply(page).getByText('One,').waitFor();
    await page.getByLabel('Message').fill('half a thought');

    await page.reload();
    await reply(page).getByText('One,').waitFor();
    assert.equal(await page.getByLabel('Message').inputValue(), 'half a thought');
    middle.open('two, ');
    await reply(page).getByText('One, two,').waitFor();
    end.open('three.');
    await status(page, 'Idle');
    assert.deepEqual(await reply(page).allTextContents(), ['One, two, three.']);
  });

  test('a hidden tab lets go of its stream, and catches up when it is shown', async (t) => {
    const { page } = await openSession(t, stack);
    const [middle, end] = [gate(), gate()];
    await say(page, model.script({ text: ['One, ', middle, end] }));
    await reply(page).getByText('One,').waitFor();

    const closed = page.waitForEvent('requestfailed', (request) =>
      request.url().includes('/events/stream'),
    );
    await setHidden(page, true);
    await closed;
    middle.open('two, ');
    await setHidden(page, false);
    await reply(page).getByText('One, two,', { exact: true }).waitFor();
    end.open('three.');
    await status(page, 'Idle');
    assert.deepEqual(await reply(page).allTextContents(), ['One, two, three.']);
  });

  test('a message whose answer is lost stays in the composer, and is stored once', async (t) => {
    const { page, session } = await openSession(t, stack, { expect: [/ERR_FAILED/] });
    const loseAnswer = (route) => route.fetch().then(() => route.abort());
    await page.route(`**${session.path}/events`, loseAnswer, { times: 1 });
    const composer = page.getByLabel('Message');
    await composer.fill('first');
    await composer.press('Shift+Enter');
    await composer.pressSequentially('second');
    await composer.press('Enter');

    await page.getByText('The message was not sent').waitFor();
    assert.equal(await composer.inputValue(), 'first\nsecond');
    await composer.press('Enter');
    await until(async () => (await composer.inputValue()) === '');
    assert.deepEqual(ofType(await session.settled(), 'user.message').map(textOf), [
      'first\nsecond',
    ]);
  });

  test('retries and failures are shown, and a failed turn can be tried again', async (t) => {
    const { page } = await openSession(t, stack);
    const busy = { status: 503, headers: { 'retry-after': '0' } };
    await say(page, model.script(busy, { status: 401 }, 'Better now.'));

    await page.getByText(/Retrying\..*scripted 503/).waitFor();
    await page.getByRole('alert').getByText('401').waitFor();
    await assertAccessible(page);
    await page.getByRole('button', { name: 'Retry the turn' }).click();
    await reply(page).getByText('Better now.').waitFor();
  });

  test('it follows a growing reply, unless the user has scrolled up', async (t) => {
    const { page } = await openSession(t, stack);
    const paragraphs = (name) =>
      Array.from({ length: 60 }, (_, index) => `${name} ${index}\n\n`).join('');
    const [second, third] = [gate(), gate()];
    const transcript = page.getByRole('region', { name: 'Transcript' });
    const followsTo = async (text) => {
      await page.getByText(text).waitFor();
      await until(async () => (await distanceFromEnd(page)) < 2);
    };
    await say(page, model.script({ text: [paragraphs('first'), second, third] }));
    await followsTo('first 59');
    second.open(paragraphs('second'));
    await followsTo('second 59');
    await page.getByLabel('Message').fill('A composer that grows\n'.repeat(8));
    await followsTo('second 59');

    await transcript.hover();
    await page.mouse.wheel(0, -100_000);
    await until(async () => (await transcript.evaluate((list) => list.scrollTop)) === 0);
    await page.getByRole('button', { name: 'Latest' }).waitFor();
    third.open(paragraphs('third'));
    await status(page, 'Idle');
    assert.equal(await transcript.evaluate((list) => list.scrollTop), 0);

    await page.getByRole('button', { name: 'Latest' }).click();
    await followsTo('third 59');
  });

  test('a long session opens at its end, draws few rows, and has its beginning', async (t) => {
    const session = await stack.api.session();
    for (let batch = 0; batch < 15; batch++) {
      const texts = Array.from({ length: 100 }, (_, index) => `note ${batch * 100 + index}`);
      await session.send(...texts.map(userMessage));
      await session.settled();
    }
    const page = await openDashboard(t, stack, `/sessions/${session.id}`);
    const transcript = page.getByRole('region', { name: 'Transcript' });

    await until(() => transcript.evaluate((list) => list.scrollHeight > 1500 * 40));
    await until(async () => (await distanceFromEnd(page)) < 2);
    await page.getByText('note 1499').waitFor();
    assert.ok((await page.getByRole('article').count()) < 40);
    await until(async () => {
      await transcript.press('Home');
      return page.getByText('note 0', { exact: true }).isVisible();
    });
  });
});

test('after a restart of the server the transcript goes on, with nothing twice', async (t) => {
  const stack = await ownStack(t, { crashes: true });
  const { page } = await openSession(t, stack, { expect: [/net::ERR_|status of 50\d/] });
  await say(page, stack.model.script('Before.'));
  await reply(page).getByText('Before.').waitFor();
  await say(page, stack.model.script({ text: ['Cut sh', gate()] }, 'Whole again.'));
  await reply(page).getByText('Cut sh').waitFor();

  await stack.server.restart('SIGKILL');
  await reply(page).getByText('Whole again.').waitFor();
  await status(page, 'Idle');
  assert.deepEqual(await reply(page).allTextContents(), ['Before.', 'Whole again.']);
});
