import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { test } from 'node:test';
import { toolset } from '../support/api.mjs';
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
import { ownStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const DOT = Buffer.from('R0lGODlhAQABAIAAAP8AAAAAACH5BAAAAAAALAAAAAABAAEAAAICRAEAOw==', 'base64');
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="ran=1"/>';

const uploadsOf = async ({ api }) => (await api.get('/v1/files')).data;
const button = (page, name) => page.getByRole('button', { name, exact: true });

async function pick(page, label, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, label)]);
  await chooser.setFiles(
    Object.entries(files).map(([name, bytes]) => ({
      name,
      mimeType: 'application/octet-stream',
      buffer: Buffer.from(bytes),
    })),
  );
}

/** Takes 'drop' or 'paste', and a file's name and text. */
function hand(target, ...given) {
  return target.evaluate((element, [type, name, text]) => {
    const { ClipboardEvent, DataTransfer, DragEvent } = globalThis;
    const data = new DataTransfer();
    data.items.add(new File([text], name));
    const init = { bubbles: true, dataTransfer: data, clipboardData: data };
    element.dispatchEvent(new (type === 'drop' ? DragEvent : ClipboardEvent)(type, init));
  }, given);
}

async function saved(page, act) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()]);
  return [download.suggestedFilename(), fs.readFileSync(await download.path())];
}

test('files are uploaded, saved and deleted, on a server that has keys', async (t) => {
  const stack = await ownStack(t);
  stack.api.key = (await stack.api.post('/v1/api-keys', { name: 'mine' })).secret_key;
  const page = await openDashboard(t, stack, '/files', { expect: [/401/] });
  await fill(page, { 'API key': stack.api.key });
  await press(page, 'Sign in');

  const bytes = randomBytes(2_000_000);
  await hand(page.getByText('No files'), 'drop', 'dropped.txt', 'Dropped.');
  await pick(page, 'Upload', { 'ü.bin': bytes });
  await rowWith(page, 'dropped.txt').waitFor();
  const [name, copy] = await saved(page, () => actOnRow(page, 'ü.bin', 'Download'));
  assert.ok(name === 'ü.bin' && copy.equals(bytes));
  await assertAccessible(page);
  await actOnRow(page, 'ü.bin', 'Delete');
  await submitDialog(page, 'Delete');
  await rowWith(page, 'ü.bin').waitFor({ state: 'hidden' });
  assert.equal((await uploadsOf(stack)).length, 1);
});

test('an upload shows its progress, and can be cancelled', async (t) => {
  const stack = await ownStack(t);
  const page = await openDashboard(t, stack, '/files');
  await page.getByText('No files').waitFor();
  const network = await page.context().newCDPSession(page);
  const slow = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 20_000 };
  await network.send('Network.enable');
  await network.send('Network.emulateNetworkConditions', slow);

  await pick(page, 'Upload', { slow: Buffer.alloc(5_000_000), no: 'No.', next: 'Next.' });
  const bar = page.getByRole('progressbar', { name: 'Uploading slow' });
  await until(() => bar.evaluate(({ value }) => value > 0 && value < 1));
  await press(page, 'Cancel no');
  await button(page, 'Cancel no').waitFor({ state: 'hidden' });
  await press(page, 'Cancel slow');
  await rowWith(page, 'next').waitFor();
  assert.equal((await uploadsOf(stack)).length, 1);
});

test('a large file is saved straight to the disk, where the browser allows that', async (t) => {
  const stack = await ownStack(t);
  await stack.api.upload('large', Buffer.alloc(65 << 20));
  const page = await openDashboard(t, stack, '/files');
  // No test can answer the browser's own dialog, so this hands over a real file in its place.
  await page.evaluate(`showSaveFilePicker = async ({ suggestedName }) => window.chosen =
    await (await navigator.storage.getDirectory()).getFileHandle(suggestedName, { create: true });
    undefined`);
  await actOnRow(page, 'large', 'Download');
  await page.getByText('Saved large').waitFor();
  assert.equal(await page.evaluate('chosen.getFile().then(({ size }) => size)'), 65 << 20);
});

test('a preview suits its file, and runs nothing that is in it', async (t) => {
  const stack = await ownStack(t);
  const page = await openDashboard(t, stack, '/files');
  const dialog = page.getByRole('dialog');
  async function open(name, bytes) {
    const { id } = await stack.api.upload(name, bytes);
    await page.goto(`/dashboard/files?file=${id}`);
  }

  const csv = '\ufeffname;note\r\n"a;b";"say ""<b>hi</b>"""\r\n';
  for (const encoding of ['utf8', 'utf16le']) {
    await open('TABLE.CSV', Buffer.from(csv, encoding));
    await dialog.getByRole('table').waitFor();
    const cells = await dialog.locator('th, td').allTextContents();
    assert.deepEqual(cells, ['name', 'note', 'a;b', 'say "<b>hi</b>"']);
  }
  await assertAccessible(page);

  await open('a.md', '# Title\n\n<img src=x onerror="ran=1"> ![a](http://127.0.0.1:1/a.png)');
  await dialog.getByText('Title', { exact: true }).waitFor();
  assert.equal(await dialog.locator('img').count(), 0);
  await open('a.svg', SVG);
  await dialog.getByText(SVG).waitFor();
  await open('svg.png', SVG);
  await dialog.getByText('No preview').waitFor();
  await open('a.bin', '\0\x01');
  await dialog.getByText('No preview').waitFor();
  await open('dot.gif', DOT);
  await until(() => dialog.getByRole('img').evaluate((image) => image.naturalWidth === 1));

  const answered = page.waitForResponse(/\/content$/);
  await open('long.log', 'line\n'.repeat(1 << 20));
  await dialog.getByText('The first 256 KiB of 5 MiB.').waitFor();
  assert.equal((await answered).status(), 206);
});

test('a session is given files at its start and in messages, and shows its outputs', async (t) => {
  const stack = await ownStack(t);
  const agent = await stack.api.agent({ tools: [toolset('always_allow')] });
  const kept = await stack.api.upload('kept.txt', '1');
  const page = await openDashboard(t, stack, `/sessions/new?agent=${agent.id}`);
  await choose(page, 'Uploaded files', 'kept.txt');
  await pick(page, 'Add files', { 'first.txt': '2' });
  await button(page, 'Remove first.txt').waitFor();
  await assertAccessible(page);
  await press(page, 'Start session');

  await pick(page, 'Attach files', { 'a.txt': '3', 'unwanted.txt': '-' });
  const message = page.getByRole('textbox', { name: 'Message' });
  await hand(message, 'paste', 'b.txt', '3');
  await hand(page.getByText('Start a conversation'), 'drop', 'c.txt', '3');
  await press(page, 'Remove unwanted.txt');
  await button(page, 'Remove c.txt').waitFor();
  const mayGoOn = gate();
  const command = 'cd /uploads; cat kept.txt first.txt attachments/*/* > /mnt/session/outputs/sum';
  await message.fill(stack.model.script(() => mayGoOn.then(() => bash(command))));
  await assertAccessible(page);
  await press(page, 'Send');
  await until(async () => (await uploadsOf(stack)).length === 1);
  assert.deepEqual(await uploadsOf(stack), [kept]);
  await button(page.getByRole('article', { name: 'User' }), 'b.txt').click();
  await page.getByRole('dialog').getByText('3', { exact: true }).waitFor();
  await press(page, 'Close');

  await page.getByRole('tab', { name: 'Files' }).click();
  await page.getByText('None yet').waitFor();
  mayGoOn.open();
  await page.getByRole('link', { name: 'sum' }).click();
  await page.getByRole('dialog').getByText('12333').waitFor();
  assert.deepEqual((await saved(page, () => press(page, 'Download'))).map(String), [
    'sum',
    '12333',
  ]);
  await press(page, 'Close');

  await pick(page, 'Add files', { 'later.txt': '4' });
  await rowWith(page, 'later.txt').waitFor();
  await assertAccessible(page);
  await actOnRow(page, 'first.txt', 'Remove');
  await submitDialog(page, 'Remove');
  await rowWith(page, 'first.txt').waitFor({ state: 'hidden' });
});
