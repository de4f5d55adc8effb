// The OpenAPI document. That replies fit it is checked of every test, by support/api.mjs.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv/dist/2020.js';
import { contractOf, openApiDocument, operationsOf } from '../support/openapi.mjs';
import { sharedStack } from '../support/stack.mjs';

const document = openApiDocument();
const operations = operationsOf(document);

function* subschemas(value) {
  if (typeof value !== 'object' || !value) return;
  for (const [key, member] of Object.entries(value)) {
    if (key === 'schema') yield member;
    else yield* subschemas(member);
  }
}

describe('OpenAPI', () => {
  const stack = sharedStack();

  test('the server serves the document that the build prints, and a validator accepts it', async () => {
    const served = await stack.api.get('/v1/x/openapi.json');
    const validator = new Validator();
    assert.deepEqual(served, document);
    assert.deepEqual(await validator.validate(served), { valid: true });
    assert.equal(validator.version, '3.1');
    validator.resolveRefs();
  });

  test('each schema in it is valid JSON Schema', () => {
    const ajv = new Ajv();
    for (const schema of [...Object.values(document.components.schemas), ...subschemas(document)])
      assert.ok(ajv.validateSchema(schema), `${ajv.errorsText()}: ${JSON.stringify(schema)}`);
  });

  test('each operation has its own id, a summary, a tag and a reply', () => {
    const tags = document.tags.map((tag) => tag.name);
    assert.equal(new Set(operations.map((one) => one.operationId)).size, operations.length);
    for (const { operationId, summary, tags: own, responses } of operations) {
      assert.ok(summary && tags.includes(own[0]), operationId);
      assert.notDeepEqual((responses[200] ?? responses[202]).content, {}, operationId);
    }
  });

  // That the document lacks no path of the router's is in tests/unit/openapi_test.c.
  test('the router takes just the methods that the document lists for each path', async () => {
    const routed = [];
    for (const path of Object.keys(document.paths)) {
      for (const method of ['GET', 'POST', 'PUT', 'PATCH', 'DELETE']) {
        // A route refuses the parameter before it does anything.
        const url = `${path.replace(/\{\w+\}/g, 'some_id')}?no_such_parameter=1`;
        const response = await stack.api.raw(method, url);
        const { error } = await response.json();
        if (response.status === 405) continue;
        assert.match(error.message, /^no_such_parameter/, `${method} ${path}`);
        routed.push(`${method} ${path}`);
      }
    }
    assert.deepEqual(routed.sort(), operations.map((one) => `${one.method} ${one.path}`).sort());
  });

  test('it takes the bodies that the server takes, and refuses those that it refuses', async () => {
    const { path } = await stack.api.session();
    const agent = { name: 'a', model: 'default' };
    for (const [valid, route, body] of [
      [true, '/v1/agents', { ...agent, system: null, metadata: { a: 1, b: true, c: 'x' } }],
      [true, '/v1/agents', { ...agent, model: { id: 'default', effort: { type: 'low' } } }],
      [true, '/v1/agents', { ...agent, mcp_servers: [] }],
      [true, '/v1/sessions', { agent: { id: 'agent_assistant' } }],
      [true, `${path}/events`, { events: [{ type: 'system.message', content: 'Be brief.' }] }],
      [false, '/v1/agents', { ...agent, name: null }],
      [false, '/v1/agents', { ...agent, name: 'n'.repeat(257) }],
      [false, '/v1/agents', { ...agent, max_turns: 0 }],
      [false, '/v1/agents', { ...agent, metadata: { a: [] } }],
      [false, '/v1/agents', { ...agent, tools: [{ type: 'mcp_toolset' }] }],
      [false, '/v1/agents', { ...agent, tools: [{ type: 'custom', name: 'x' }] }],
      [false, `${path}/events`, { events: [] }],
      [false, `${path}/messages`, { content: 'Hello', colour: 'red' }],
    ]) {
      const text = JSON.stringify(body);
      assert.equal((await stack.api.raw('POST', route, text)).ok, valid, text);
      assert.equal(!contractOf('POST', route).request(text).length, valid, text);
    }
  });

  test('the check of replies notices a member that is new, missing or of another type', async () => {
    const path = '/v1/agents/agent_assistant';
    const agent = await stack.api.get(path);
    for (const wrong of [{ model: { id: 'x', new: 1 } }, { name: undefined }, { version: '1' }]) {
      const problems = contractOf('GET', path).reply(200, 'application/json', {
        ...agent,
        ...wrong,
      });
      assert.equal(problems.length, 1, JSON.stringify(wrong));
    }
    const frame = { type: 'session.deleted', id: 'sevt_1', seq: 1, processed_at: null };
    const stream = contractOf('GET', '/v1/sessions/sesn_1/events/stream');
    assert.equal(stream.frame(frame).length, 0);
    assert.equal(stream.frame({ ...frame, new: 1 }).length, 1);
  });
});
