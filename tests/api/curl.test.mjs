// The dialect of /messages and /stop, typed at a shell.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Session } from '../support/api.mjs';
import { call } from '../support/model.mjs';
import { execute } from '../support/server.mjs';
import { sharedStack } from '../support/stack.mjs';

const JSON_HEADER = '-H "Content-Type: application/json"';

describe('curl', () => {
  const stack = sharedStack();
  const shell = async (command) =>
    (await execute('sh', ['-c', command], { env: { URL: stack.server.url } })).stdout;

  test('curl creates an agent, then starts, messages, lists, resumes and stops a session', async () => {
    const agent = JSON.parse(
      await shell(`curl -X POST $URL/v1/agents ${JSON_HEADER} -d '{
        "name": "assistant", "description": "Helps.", "model": "default", "system": "Be brief.",
        "tools": [{ "type": "agent_toolset_20260401" }], "skills": [], "metadata": {} }'`),
    );
    assert.match(agent.id, /^agent_[0-9A-Za-z]{24}$/);

    const { id, title } = JSON.parse(
      await shell(`curl -X POST $URL/v1/sessions ${JSON_HEADER} -d '{
        "agent": "agent_assistant", "environment_id": "env_default", "title": "Smoke test" }'`),
    );
    assert.match(id, /^sesn_/);
    assert.equal(title, 'Smoke test');
    const session = `$URL/v1/sessions/${id}`;

    const send = `curl -N -X POST ${session}/messages ${JSON_HEADER} -d '{"content": "Hello", "stream": true}'`;
    const turn = await shell(send);
    assert.match(turn, /event: agent.message_chunk\ndata: {.*"delta":"done"}\n\n/);
    assert.match(turn, /id: 9\nevent: session.status_idle\ndata: {.*}\n\n$/);
    assert.equal(stack.model.requests.at(-1).body.model, 'scripted');

    for (let i = 0; i < 4; i++) await shell(send);
    assert.equal(JSON.parse(await shell(`curl ${session}/events`)).data.length, 45);

    const stopped = JSON.parse(await shell(`curl -X POST ${session}/stop`));
    assert.deepEqual([stopped.id, stopped.status], [id, 'idle']);

    await shell(`curl -X POST ${session}/archive`); // so that the stream has an end
    const resumed = await shell(`curl -N ${session}/events/stream -H "Last-Event-ID: 42"`);
    assert.deepEqual(resumed.match(/(?<=^id: )\d+/gm), ['43', '44', '45', '46', '47']);
  });

  test('curl uploads a file and mounts it in a session, whose agent reads it', async () => {
    stack.server.write('notes.txt', 'Ship on Friday.');
    const file = JSON.parse(
      await shell(`cd ${stack.server.workspace}; curl -X POST $URL/v1/files \\
        -F "file=@notes.txt"`),
    );
    const { id } = JSON.parse(
      await shell(`curl -X POST $URL/v1/sessions ${JSON_HEADER} -d '{
        "agent": "agent_assistant", "environment_id": "env_default",
        "resources": [
          { "type": "file", "file_id": "${file.id}", "mount_path": "/uploads/notes.txt" }
        ] }'`),
    );
    const read = call('read', { file_path: '/uploads/notes.txt' });
    const [result] = await stack.tools(new Session(stack.api, id), read);
    assert.match(result.text, /Ship on Friday/);
  });

  test('a message that is not streamed is acknowledged, and its turn runs', async () => {
    const session = await stack.api.session();
    const reply = await stack.api.post(`${session.path}/messages`, {
      content: 'Hello',
      stream: false,
    });
    assert.equal(reply.accepted, true);
    assert.equal((await session.settled()).length, 9);
  });

  test("errors take the dialect's names without anthropic-version", async () => {
    const { api } = stack;
    assert.equal(
      (await api.refused(404, /agent_none/, 'POST', '/v1/sessions', { agent: 'agent_none' })).type,
      'not_found',
    );
    assert.equal(
      (
        await api.refused(409, /version 1/, 'PUT', '/v1/agents/agent_assistant', {
          expected_version: 5,
        })
      ).type,
      'conflict',
    );
    const byName = await api.refused(400, /not its name/, 'POST', '/v1/sessions', {
      agent: 'assistant',
    });
    assert.deepEqual([byName.type, byName.code], ['invalid_request_error', 'invalid_agent_ref']);
    for (const extra of [{ inference_geo: 'us' }, { speed: 'fast' }, { colour: 'red' }]) {
      const body = { name: 'a', model: { id: 'm', ...extra } };
      const error = await api.refused(
        400,
        new RegExp(`model.${Object.keys(extra)}`),
        'POST',
        '/v1/agents',
        body,
      );
      assert.deepEqual(
        [error.code, error.details.error_code],
        Array(2).fill('unsupported_model_field'),
      );
    }
  });

  test('health and the root name the server', async () => {
    assert.equal((await stack.api.get('/v1/x/health')).status, 'healthy');
    assert.equal((await stack.api.get('/')).name, 'managed-agents');
  });
});
