import assert from 'node:assert/strict';
import net from 'node:net';
import { describe, test } from 'node:test';
import { userMessage } from '../support/api.mjs';
import { sharedStack } from '../support/stack.mjs';

describe('bad input', () => {
  const stack = sharedStack();
  const create = (status, pattern, body) =>
    stack.api.refused(status, pattern, 'POST', '/v1/agents', body);

  /** Sends bytes that fetch would not, and resolves with the status and the envelope. */
  async function sendRaw(request) {
    const socket = net.connect(stack.server.port, '127.0.0.1');
    socket.write(request);
    const [head, body] = Buffer.concat(await socket.toArray())
      .toString()
      .split('\r\n\r\n');
    assert.match(head, /Content-Type: application\/json/i);
    return [Number(head.split(' ')[1]), JSON.parse(body)];
  }

  test('malformed JSON is refused with its place', async () => {
    await create(400, /line 2 \(byte \d+\)/, '{"name":\n x}');
    for (const body of [
      '{"name":"a"',
      '[]',
      'null',
      '{} x',
      "{'a':1}",
      '{"a":NaN}',
      '{"a":01}',
      '{"a":"\n"}',
    ]) {
      await create(400, /Invalid JSON/, body);
    }
    await create(400, /64 bits/, '{"metadata":{"a":18446744073709551616}}');
    await create(400, /UTF-8/, Buffer.from('{"name":"\xff"}', 'latin1'));
  });

  test('JSON that is too deep, too wide or too large is refused with the limit', async () => {
    await create(400, /128 levels/, `{"a":${'['.repeat(100_000)}`);
    await create(413, /500000 values/, `{"a":[${'{},'.repeat(1_000_000)}{}]}`);
    const [status, { error }] = await sendRaw(
      'POST /v1/agents HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: 40000000\r\n\r\n',
    );
    assert.deepEqual([status, error.type], [413, 'request_too_large']);
    assert.match(error.message, /32 MiB/);
  });

  test('a schema as deep as JSON may be is stored and reaches the model', async () => {
    let input_schema = { type: 'object' };
    for (let depth = 0; depth < 61; depth++)
      input_schema = { type: 'object', properties: { a: input_schema } };
    const session = await stack.api.session({
      tools: [{ type: 'custom', name: 'deep', description: 'd', input_schema }],
    });
    await session.say('Hello');
    assert.deepEqual(stack.model.requests.at(-1).body.tools[0].function.parameters, input_schema);
  });

  test('a wrong, missing or unknown field is named', async () => {
    await create(400, /^name is required/, undefined);
    await create(400, /^name must be a string/, { name: 5, model: 'm' });
    await create(400, /^name cannot be empty/, { name: '', model: 'm' });
    await create(400, /^name cannot hold a NUL/, { name: 'a\0b', model: 'm' });
    await create(400, /^model must be a string or an object/, { name: 'a', model: [] });
    await create(400, /^tools.0 must be an object/, { name: 'a', model: 'm', tools: [null] });
    await create(400, /^tools.0.type must be one of: agent_toolset/, {
      name: 'a',
      model: 'm',
      tools: [{}],
    });
    await create(400, /^sytem is not a known field/, { name: 'a', model: 'm', sytem: 'x' });
  });

  test('a wrong query parameter is named', async () => {
    for (const [query, pattern] of [
      ['limit=0', /limit must be at least 1/],
      ['limit=1001', /limit must be at most 1000/],
      ['limit=ten', /limit must be an integer/],
      ['limit=1&limit=2', /limit is given twice/],
      ['page=x', /page is not a cursor/],
      ['after_id=x', /after_id/],
      ['colour=red', /colour is not a known field/],
      ['created_at[gte]=yesterday', /created_at\[gte\] must be an RFC 3339 time/],
      ['page=%ff', /malformed.*UTF-8/],
      ['page=%zz', /query string is malformed/],
    ]) {
      await stack.api.refused(400, pattern, 'GET', `/v1/agents?${query}`);
    }
  });

  test('unknown ids, routes and methods get the envelope', async () => {
    const { api } = stack;
    await api.refused(404, /No session has the id sesn_x/, 'POST', '/v1/sessions/sesn_x/messages', {
      content: 'a',
    });
    await api.refused(404, /No agent has the id \ufffd/, 'GET', '/v1/agents/%ff');
    await api.refused(404, /No environment/, 'POST', '/v1/sessions', {
      agent: 'agent_assistant',
      environment_id: 'x',
    });
    await api.refused(404, /No route has the path \/v1\/nothing/, 'GET', '/v1/nothing');
    await api.refused(404, /No route/, 'GET', '/.refusal');
    await api.refused(405, /does not take the method PATCH/, 'PATCH', '/v1/agents');
  });

  test("nginx's own refusals get the envelope", async () => {
    const request = (line, header = '') =>
      `${line}\r\nHost: localhost\r\nConnection: close\r\n${header}\r\n`;
    for (const [bytes, expected, pattern] of [
      [request('GET /%00 HTTP/1.1'), 400, /not valid HTTP/],
      [request('GET / HTTP/1.1', `X-Long: ${'x'.repeat(20_000)}\r\n`), 400, /16 KiB/],
      [request(`GET /${'x'.repeat(20_000)} HTTP/1.1`), 414, /16 KiB/],
      [request('TRACE / HTTP/1.1'), 405, /method/],
      [request('POST / HTTP/1.1', 'Transfer-Encoding: zip\r\n'), 501, /transfer encoding/],
    ]) {
      const [status, envelope] = await sendRaw(bytes);
      assert.deepEqual(
        [status, envelope.type, envelope.error.type],
        [expected, 'error', 'invalid_request_error'],
      );
      assert.match(envelope.error.message, pattern);
    }
  });

  test('a send with one bad event stores none', async () => {
    const session = await stack.api.session();
    const events = [
      userMessage('Fine'),
      { type: 'user.tool_confirmation', tool_use_id: 'sevt_x', result: 'allow' },
    ];
    await stack.api.refused(400, /^events.1.tool_use_id/, 'POST', `${session.path}/events`, {
      events,
    });
    assert.deepEqual([await session.events(), (await session.read()).status], [[], 'idle']);
  });

  test('a message of 20 MB is taken whole', async () => {
    const text = 'long '.repeat(4_000_000);
    await (await stack.api.session()).say(text);
    assert.equal(stack.model.requests.at(-1).history[0].text, text);
  });
});
