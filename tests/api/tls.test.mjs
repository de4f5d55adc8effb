// A provider behind TLS and HTTP/2, with a certificate authority that only these tests know.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { test } from 'node:test';
import { errorsOf, ofType, textOf, userMessage } from '../support/api.mjs';
import { scratchDirectory } from '../support/paths.mjs';
import { ownStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const STREAMS = 500;
/** The least that RFC 9113 recommends, and what many providers allow. */
const STREAMS_PER_CONNECTION = 100;

const cwd = scratchDirectory();
function certify(name, more = '') {
  const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`;
  execFileSync('openssl', args.trim().split(' '), { cwd, stdio: 'pipe' });
  return {
    key: fs.readFileSync(`${cwd}/${name}.key`),
    cert: fs.readFileSync(`${cwd}/${name}.pem`),
  };
}
certify('authority');
const issue = (name, address) =>
  certify(name, `-CA authority.pem -CAkey authority.key -addext subjectAltName=${address}`);
const certificate = issue('provider', 'IP:127.0.0.1');
const trusting = { SSL_CERT_FILE: `${cwd}/authority.pem` };

for (const [fault, options] of [
  ['from an unknown authority', { tls: certificate }],
  ['for another host', { tls: issue('other', 'DNS:other.invalid'), env: trusting }],
]) {
  test(`a certificate ${fault} is refused at once, and no key is sent`, async (t) => {
    const { api, model } = await ownStack(t, options);
    const events = await (await api.session()).say('Hello.');
    assert.deepEqual(errorsOf(events), ['model_request_failed_error exhausted']);
    assert.match(ofType(events, 'session.error')[0].error.message, /certificate/);
    assert.deepEqual(model.requests, []);
  });
}

/** Has that many streams open at once, and resolves with the number of connections that it took. */
async function streamAtOnce(t, count, options) {
  const { api, model } = await ownStack(t, { tls: { ...certificate, ...options }, env: trusting });
  const sessions = [];
  const allOpen = gate();
  model.fallback = ({ history }) => ({ text: ['For ', allOpen.then(() => history[0].text)] });

  for (let i = 0; i < count; i++) sessions.push(await api.session());
  await Promise.all(sessions.map((session) => session.send(userMessage(session.id))));
  await until(() => model.requests.length === count, 'every request');
  allOpen.open();

  for (const session of sessions) {
    const events = await session.settled();
    assert.deepEqual(
      [errorsOf(events), ofType(events, 'agent.message').map(textOf)],
      [[], [`For ${session.id}`]],
    );
  }
  return model.connections;
}

test(`${STREAMS} concurrent streams share as few connections as the server allows`, async (t) => {
  const settings = { maxConcurrentStreams: STREAMS_PER_CONNECTION };
  assert.equal(await streamAtOnce(t, STREAMS, { settings }), STREAMS / STREAMS_PER_CONNECTION);
});

test('streams to a server without HTTP/2 do not wait for each other', async (t) => {
  assert.equal(await streamAtOnce(t, 50, { isHttp1: true }), 50);
});

test('runs that wait for a connection can be interrupted, and the rest hear when it fails', async (t) => {
  const sockets = [];
  const silent = net.createServer((socket) => sockets.push(socket));
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  const base_url = `https://127.0.0.1:${silent.address().port}/v1`;
  const { api } = await ownStack(t, { config: { base_url }, limits: { model_attempts: 1 } });
  const sessions = await Promise.all(Array.from({ length: 6 }, () => api.session()));
  t.after(() => silent.close());

  for (const session of sessions) {
    await (await session.begin('Hello.')).next('span.model_request_start');
    await until(() => sockets.length);
  }
  // The one that is connecting, and one behind it.
  for (const session of [sessions[3], sessions[0]]) {
    await session.send({ type: 'user.interrupt' });
    assert.deepEqual(errorsOf(await session.settled()), []);
  }
  silent.on('connection', (socket) => socket.destroy());
  for (const socket of sockets) socket.destroy();
  for (const i of [1, 2, 4, 5])
    assert.deepEqual(errorsOf(await sessions[i].settled()), [
      'model_request_failed_error exhausted',
    ]);
});
