import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { sharedStack } from '../support/stack.mjs';

describe('serving the dashboard', () => {
  const stack = sharedStack();
  const get = (path, init) => fetch(stack.server.url + path, { redirect: 'manual', ...init });
  const assets = async () =>
    (await (await get('/dashboard')).text()).match(/\/dashboard\/assets\/[^"]+/g);

  test('every address of the dashboard is the one page, under a strict policy', async () => {
    const page = await (await get('/dashboard')).text();
    assert.match(page, /<div id="root">/);
    for (const path of ['/dashboard', '/dashboard/', '/dashboard/sessions/sesn_1?view=a.js']) {
      const response = await get(path);
      const header = (name) => response.headers.get(name);
      assert.equal(await response.text(), page);
      assert.equal(header('content-type'), 'text/html');
      assert.equal(header('cache-control'), 'no-cache');
      assert.equal(header('x-content-type-options'), 'nosniff');
      assert.equal(header('referrer-policy'), 'no-referrer');
      assert.match(
        header('content-security-policy'),
        /^default-src 'none';.* frame-ancestors 'none'$/,
      );
      assert.doesNotMatch(header('content-security-policy'), /unsafe|http|\*/);
    }
  });

  test('its assets are kept for good, and are gzipped for a client that can take it', async () => {
    for (const path of await assets()) {
      const zipped = await get(path, { headers: { 'accept-encoding': 'gzip' } });
      const plain = await get(path, { headers: { 'accept-encoding': 'identity' } });
      assert.equal(zipped.headers.get('content-encoding'), 'gzip');
      assert.equal(plain.headers.get('content-encoding'), null);
      assert.equal(await zipped.text(), await plain.text());
      assert.match(zipped.headers.get('cache-control'), /immutable/);
      assert.match(
        zipped.headers.get('content-type'),
        /^(text\/(css|javascript)|image\/svg\+xml)$/,
      );
    }
  });

  test('an asset that is gone is a 404 that nobody keeps', async () => {
    const response = await get('/dashboard/assets/main-OLD.js');
    assert.equal(response.status, 404);
    assert.equal(response.headers.get('cache-control'), null);
    assert.equal((await response.json()).type, 'error');
  });

  test('no address leads out of its files', async () => {
    const response = await get('/dashboard/assets/..%2f..%2fpackage.json');
    assert.equal(response.status, 404);
    assert.equal((await response.json()).type, 'error');
  });

  test('/ui leads there', async () => {
    const response = await get('/ui');
    assert.equal(response.status, 308);
    assert.equal(response.headers.get('location'), '/dashboard');
  });
});
