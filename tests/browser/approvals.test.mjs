import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { confirm, customTool, ofType, toolset, waitingFor } from '../support/api.mjs';
import { assertAccessible, openDashboard } from '../support/browser.mjs';
import { bash, call } from '../support/model.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { openSession, reply, say, status } from '../support/transcript.mjs';

const ASKS = { tools: [toolset('always_ask')] };
const quoteResult = ({ history }) => `I got: ${history.at(-1).text}`;
const button = (page, name) => page.getByRole('button', { name, exact: true });

describe('a call that waits in the transcript', () => {
  const stack = sharedStack();

  async function ask(t, step, options) {
    const { page, session } = await openSession(t, stack, { definition: ASKS, ...options });
    await say(page, stack.model.script(step, quoteResult));
    await status(page, 'Waiting');
    return { page, session };
  }

  test('runs when it is approved', async (t) => {
    const { page } = await ask(t, bash('echo $((6 * 7))'));
    await assertAccessible(page);
    await button(page, 'Approve').click();
    await reply(page).getByText('I got: 42').waitFor();
    assert.equal(await button(page, 'Approve').count(), 0);
  });

  test('runs with edited arguments, and shows both', async (t) => {
    const { page, session } = await ask(t, bash('echo old', { timeout_ms: 60_000 }));
    await button(page, 'Edit').click();
    await page.getByRole('textbox', { name: 'command' }).fill('echo new-$((1 + 1))');
    await assertAccessible(page);
    await button(page, 'Approve with changes').click();

    await reply(page).getByText('new-2').waitFor();
    await page.getByRole('button', { name: 'Run echo new-$((1 + 1)) Edited' }).waitFor();
    await page.getByText('echo old', { exact: true }).waitFor();
    const [{ input }] = ofType(await session.events(), 'user.tool_confirmation');
    assert.deepEqual(input, { command: 'echo new-$((1 + 1))', timeout_ms: 60_000 });
  });

  test('keeps the line ends of a file that is edited', async (t) => {
    const { page, session } = await ask(
      t,
      call('write', { file_path: 'a', content: 'a\r\nb\r\n' }),
    );
    await button(page, 'Edit').click();
    await page.getByRole('textbox', { name: 'content' }).press('Control+Home');
    await page.keyboard.type('x\ny');
    await button(page, 'Approve with changes').click();
    await reply(page).waitFor();
    const [{ input }] = ofType(await session.events(), 'user.tool_confirmation');
    assert.equal(input.content, 'x\r\nya\r\nb\r\n');
  });

  test('is denied with a reason that the model reads', async (t) => {
    const { page } = await ask(t, bash('rm -r /workspace'));
    await button(page, 'Deny').click();
    await page.getByLabel('Reason').fill('Too much.');
    await page.keyboard.press('Enter');
    await reply(page).getByText('The user denied this call. Too much.').waitFor();
    await page.getByRole('button', { name: 'Run rm -r /workspace Denied' }).waitFor();
  });

  test('of a custom tool has its edit checked, and then takes a result', async (t) => {
    const input_schema = { type: 'object', properties: { city: { type: 'string' } } };
    const tool = customTool('weather', { input_schema, permission_policy: { type: 'always_ask' } });
    const options = { definition: { tools: [tool] }, expect: [/status of 400/] };
    const { page } = await ask(t, call('weather', { city: 'Oslo' }), options);
    const submit = async (json) => {
      await page.getByLabel('Arguments').fill(json);
      await button(page, 'Approve with changes').click();
    };

    await button(page, 'Edit').click();
    await submit('{"city":');
    await page.getByRole('alert').getByText('not JSON').waitFor();
    await submit('null');
    await page.getByRole('alert').getByText('has to be a JSON object').waitFor();
    await submit('{"city": 7}');
    await page.getByRole('alert').getByText('city').waitFor();
    await submit('{"city": "Bergen"}');
    await page.getByRole('button', { name: /Oslo.*Replaced/ }).waitFor();

    await button(page, 'Answer').click();
    await page.getByRole('textbox', { name: 'Result' }).fill('Rain');
    await assertAccessible(page);
    await button(page, 'Send result').click();
    await reply(page).getByText('Rain').waitFor();
  });
});

test('a double click approves one call, and not the one that takes its place', async (t) => {
  const stack = await ownStack(t);
  const sessions = [];
  for (const word of ['first', 'second']) {
    sessions.push(await stack.api.session(ASKS));
    await sessions.at(-1).say(stack.model.script(bash(`echo ${word}`)));
  }
  const page = await openDashboard(t, stack, '/approvals');
  await button(page, 'Approve').first().click();
  await page.getByText('echo first').waitFor({ state: 'detached' });
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await button(page, 'Deny').click();
  await page.getByLabel('Reason').press('Enter');
  await page.getByText('Nothing is waiting').waitFor();
  const [{ result }] = ofType(await sessions[1].settled(), 'user.tool_confirmation');
  assert.equal(result, 'deny');
});

test('the inbox has the calls of all sessions, live, and is worked by keyboard', async (t) => {
  const stack = await ownStack(t);
  const page = await openDashboard(t, stack, '/approvals');
  await page.getByText('Nothing is waiting').waitFor();
  const card = (word) => page.getByRole('article').filter({ hasText: `echo ${word}` });
  const hasFocus = (word) => card(word).and(page.locator(':focus')).waitFor();

  const calls = {};
  for (const word of ['elsewhere', 'allowed', 'denied', 'edited']) {
    const session = await stack.api.session(ASKS);
    const [id] = waitingFor(await session.say(stack.model.script(bash(`echo ${word}`))));
    calls[word] = { session, id };
    await card(word).waitFor();
  }
  await assertAccessible(page);

  // A call that someone else answers does not pass the focus on, so no key answers the wrong one.
  await page.keyboard.press('j');
  await hasFocus('elsewhere');
  await calls.elsewhere.session.send(confirm(calls.elsewhere.id, 'deny'));
  await card('elsewhere').waitFor({ state: 'detached' });
  await page.keyboard.press('a');

  await page.keyboard.press('j');
  await hasFocus('allowed');
  await page.keyboard.down('a');
  await hasFocus('denied');
  await page.keyboard.down('a'); // held, so it repeats
  await page.keyboard.up('a');
  await page.keyboard.press('d');
  await page.getByLabel('Reason').pressSequentially('a bad idea');
  await page.keyboard.press('Enter');
  await hasFocus('edited');
  await page.keyboard.press('e');
  await page.getByRole('textbox', { name: 'command' }).fill('echo other');
  await page.keyboard.press('Control+Enter');
  await page.getByText('Nothing is waiting').waitFor();

  const answers = [];
  for (const { session } of Object.values(calls)) {
    const [{ result, deny_message, input }] = ofType(
      await session.settled(),
      'user.tool_confirmation',
    );
    answers.push([result, deny_message ?? input?.command]);
  }
  assert.deepEqual(answers, [
    ['deny', undefined],
    ['allow', undefined],
    ['deny', 'a bad idea'],
    ['allow', 'echo other'],
  ]);
});
