import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { Api } from '../support/api.mjs';
import { execute } from '../support/server.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';

const KEY = 'a-key-from-the-environment';

describe('signing in', () => {
  const stack = sharedStack({ env: { MANAGED_AGENTS_API_KEY: KEY } });

  /** A client with the headers that a browser would then send, and not the key. */
  async function signIn(key = KEY, headers = {}) {
    const browser = new Api(stack.server);
    const response = await browser.raw('POST', '/v1/x/sign-in', undefined, {
      headers: { authorization: `Bearer ${key}`, ...headers },
    });
    const setCookie = response.headers.get('set-cookie');
    const { proof } = await response.json();
    browser.headers = { cookie: `a=b; ${setCookie.split(';')[0]}; c=d`, 'x-sign-in-proof': proof };
    return { browser, setCookie };
  }

  it('exchanges a key for a cookie that scripts cannot read, and that outlasts a restart', async () => {
    const state = { type: 'sign_in', required: true, signed_in: false, key_name: null };
    assert.deepEqual(await stack.api.get('/v1/x/sign-in'), state);
    await stack.api.refused(401, /Send an API key/, 'POST', '/v1/x/sign-in');

    const { browser, setCookie } = await signIn();
    assert.match(setCookie, /; HttpOnly; SameSite=Strict$/);
    assert.match((await signIn(KEY, { origin: 'https://agents.example' })).setCookie, /; Secure$/);
    await stack.server.restart();
    assert.equal((await browser.get('/v1/x/sign-in')).key_name, 'MANAGED_AGENTS_API_KEY');
    await browser.session();
    await browser.refused(403, /takes the API key itself/, 'POST', '/v1/x/sign-in');
  });

  it('needs both the cookie and its proof, and stores neither', async () => {
    const [mine, other] = [(await signIn()).browser.headers, (await signIn()).browser.headers];
    const proof = mine['x-sign-in-proof'];
    for (const headers of [
      { cookie: mine.cookie },
      { 'x-sign-in-proof': proof },
      { ...other, cookie: mine.cookie },
    ])
      await stack.api.refused(401, /./, 'GET', '/v1/agents', undefined, { headers });

    await signIn(KEY, { 'idempotency-key': 'again' });
    const stored = ['data.db', 'data.db-wal'].map((name) =>
      fs.readFileSync(path.join(stack.server.state, name), 'latin1'),
    );
    assert.doesNotMatch(stored.join(), /ma[cp]_[A-Za-z0-9]{40}/);
  });

  it('ends on signing out, with its key, and with time', async () => {
    const expectEnded = (browser) => browser.refused(401, /not signed in/, 'GET', '/v1/agents');
    const { browser } = await signIn();
    const key = await browser.post('/v1/api-keys', { name: 'laptop' });
    const { browser: laptop } = await signIn(key.secret_key);
    await browser.json('DELETE', `/v1/api-keys/${key.id}`);
    await expectEnded(laptop);

    const response = await browser.raw('DELETE', '/v1/x/sign-in');
    assert.match(response.headers.get('set-cookie'), /=; Max-Age=0;/);
    await expectEnded(browser);

    const { browser: old } = await signIn();
    await stack.server.stop();
    await execute('sqlite3', [
      path.join(stack.server.state, 'data.db'),
      'UPDATE sign_in SET expires_at = 1',
    ]);
    await stack.server.start();
    await expectEnded(old);
  });

  it('is not asked for by a server without keys', async (t) => {
    const { api } = await ownStack(t);
    assert.equal((await api.get('/v1/x/sign-in')).required, false);
    await api.refused(409, /no API key/, 'POST', '/v1/x/sign-in');
  });
});
