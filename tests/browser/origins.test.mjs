import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { it } from 'node:test';
import { launchChromium } from '../support/chromium.mjs';
import { cli } from '../support/server.mjs';
import { ownStack } from '../support/stack.mjs';

async function emptySite(t) {
  const site = http.createServer((request, response) => response.end('<title>Empty</title>'));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => site.close().closeAllConnections());
  return `http://127.0.0.1:${site.address().port}`;
}

/** Runs in the page. */
async function useApi(url) {
  const call = (path, init) =>
    fetch(url + path, { headers: { authorization: 'Bearer key' }, ...init });
  const body = new FormData();
  body.set('file', new Blob(['bytes']), 'a.txt');
  const { id } = await (await call('/v1/files', { method: 'POST', body })).json();
  return [
    await (await call(`/v1/files/${id}/content`)).text(),
    (await call(`/v1/files/${id}`, { method: 'DELETE' })).headers.has('request-id'),
    (await call('/v1/files', { method: 'POST', body, headers: {} })).status,
  ];
}

it('lets a page of a listed origin call the API with a key, and no other page', async (t) => {
  const [listed, other] = [await emptySite(t), await emptySite(t)];
  const env = {
    MANAGED_AGENTS_API_KEY: 'key',
    MANAGED_AGENTS_CORS_ORIGINS: `https://app.example, ${listed}/`,
  };
  const { server } = await ownStack(t, { env });
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();

  await page.goto(listed);
  assert.deepEqual(await page.evaluate(useApi, server.url), ['bytes', true, 401]);
  await page.goto(other);
  await assert.rejects(page.evaluate(useApi, server.url), /Failed to fetch/);

  await server.stop();
  const { stderr } = await cli(['start', '--port', '0'], {
    cwd: server.workspace,
    env: { MANAGED_AGENTS_CORS_ORIGINS: '*' },
  });
  assert.match(stderr, /lists \*, which is not an origin/);
});
