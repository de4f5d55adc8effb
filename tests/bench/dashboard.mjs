// Measures the first load of dashboard pages: Chromium with an empty cache, through nginx.
//
//   node tests/bench/dashboard.mjs
//
// Bytes are the bodies as they were sent: the page, its code, styles, font and icon. Time runs from
// the start of the navigation until the page shows its data.
import { launchChromium } from '../support/chromium.mjs';
import { Server } from '../support/server.mjs';
import { Client } from './client.mjs';

const GOAL_BYTES = 250_000;
const ROUNDS = 5;
const PAGES = {
  '/': 'Latency of a turn',
  '/settings/models': 'Check configuration',
  '/runner': 'Each turn of a session',
};

async function load(browser, url, text) {
  const page = await browser.newPage();
  const sizes = [];
  page.on('requestfinished', (request) => {
    if (request.url().includes('/dashboard')) sizes.push(request.sizes());
  });
  await page.goto(url, { waitUntil: 'commit' });
  const shown = await page.waitForFunction(
    (wanted) => globalThis.document.body?.textContent.includes(wanted) && performance.now(),
    text,
  );
  const ms = Math.round(await shown.jsonValue());
  await page.evaluate('document.fonts.ready');
  const bodies = (await Promise.all(sizes)).map(({ responseBodySize }) => responseBodySize);
  await page.close();
  return { files: bodies.length, bytes: bodies.reduce((sum, size) => sum + size), ms };
}

async function measure(browser, url, text) {
  const loads = [];
  while (loads.length < ROUNDS) loads.push(await load(browser, url, text));
  const { files, bytes } = loads.sort((a, b) => b.bytes - a.bytes)[0];
  const medianMs = loads.map(({ ms }) => ms).sort((a, b) => a - b)[Math.floor(ROUNDS / 2)];
  return { files, bytes, medianMs };
}

const server = await new Server().start();
const browser = await launchChromium();
try {
  const base = `${server.url}/dashboard`;
  const rows = [{ page: 'first run', ...(await measure(browser, base, 'Test and continue')) }];
  await new Client(server.url).json('POST', '/v1/sessions', { agent: 'agent_assistant' });
  for (const [page, text] of Object.entries(PAGES))
    rows.push({ page, ...(await measure(browser, base + page, text)) });
  console.table(rows);
  const largest = Math.max(...rows.map(({ bytes }) => bytes));
  console.log(`The largest is ${largest} bytes. The goal is under ${GOAL_BYTES}.`);
  process.exitCode = largest < GOAL_BYTES ? 0 : 1;
} finally {
  await browser.close();
  await server.hurry();
}
