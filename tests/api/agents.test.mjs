import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { customTool as custom, toolset } from '../support/api.mjs';
import { sharedStack } from '../support/stack.mjs';

describe('agents', () => {
  const stack = sharedStack();
  const update = (agent, patch) => stack.api.post(`/v1/agents/${agent.id}`, patch);

  test('an agent comes back with every default filled in', async () => {
    const agent = await stack.api.agent({
      model: { id: 'm', effort: 'low' },
      tools: [
        toolset('always_ask', [
          { name: 'read', permission_policy: { type: 'always_allow' } },
          { name: 'bash', enabled: false },
        ]),
      ],
      skills: [{ type: 'custom', skill_id: 'skill_example-skill' }],
    });
    assert.deepEqual(agent.model, { id: 'm', effort: { type: 'low' }, speed: 'standard' });
    assert.deepEqual(agent.tools[0].configs, [
      { name: 'read', type: 'read', enabled: true, permission_policy: { type: 'always_allow' } },
      { name: 'bash', type: 'bash', enabled: false, permission_policy: { type: 'always_ask' } },
    ]);
    assert.deepEqual(agent.skills, [
      { type: 'custom', skill_id: 'skill_example-skill', version: 'latest' },
    ]);
    assert.deepEqual(await stack.api.get(`/v1/agents/${agent.id}`), agent);
  });

  test('an update keeps what is absent, clears what is null and merges labels', async () => {
    const first = await stack.api.agent({
      system: 'One.',
      description: 'Kept.',
      metadata: { a: '1', b: '2' },
    });
    const second = await update(first, { system: null, metadata: { a: null, c: '3' } });
    assert.deepEqual([second.version, second.system, second.description], [2, null, 'Kept.']);
    assert.deepEqual([second.metadata, second.tools], [{ b: '2', c: '3' }, first.tools]);
    assert.deepEqual(await stack.api.get(`/v1/agents/${first.id}?version=1`), first);
    assert.deepEqual((await stack.api.get(`/v1/agents/${first.id}/versions`)).data, [
      second,
      first,
    ]);
    await stack.api.refused(404, /version 3/, 'GET', `/v1/agents/${first.id}?version=3`);
    await stack.api.refused(400, /name cannot be null/, 'POST', `/v1/agents/${first.id}`, {
      name: null,
    });
  });

  test('an agent that is sent back unchanged gets no new version', async () => {
    const agent = await stack.api.agent({
      tools: [toolset('auto', [{ name: 'web_fetch', enabled: false }]), custom('ask')],
      metadata: { z: '1', a: '2' },
    });
    assert.deepEqual(await stack.api.json('PUT', `/v1/agents/${agent.id}`, agent), agent);
    assert.deepEqual(await update(agent, {}), agent);
  });

  test('effort survives an update only while the model stays the same', async () => {
    const agent = await stack.api.agent({ model: { id: 'm', effort: { type: 'max' } } });
    assert.deepEqual((await update(agent, { model: 'm' })).model.effort, { type: 'max' });
    assert.equal((await update(agent, { model: 'n' })).model.effort, undefined);
  });

  test('of updates that race with one expected version, exactly one wins', async () => {
    const { id } = await stack.api.agent();
    const replies = await Promise.all(
      Array.from({ length: 16 }, (_, i) =>
        stack.api.raw('POST', `/v1/agents/${id}`, { version: 1, system: `${i}` }),
      ),
    );
    assert.deepEqual(replies.map((reply) => reply.status).sort(), [200, ...Array(15).fill(409)]);
  });

  test('an archived agent is frozen and unlisted, and its sessions go on', async () => {
    const { api } = stack;
    const session = await api.session({});
    const { id } = (await session.read()).agent;
    const archived = await api.post(`/v1/agents/${id}/archive`);
    assert.ok(archived.archived_at);
    assert.deepEqual(await api.post(`/v1/agents/${id}/archive`), archived);
    assert.notEqual((await api.get('/v1/agents')).first_id, id);
    assert.equal((await api.get('/v1/agents?include_archived=true')).first_id, id);
    await api.refused(400, /archived/, 'POST', `/v1/agents/${id}`, { system: 'x' });
    await api.refused(400, /archived/, 'POST', '/v1/sessions', { agent: id });
    assert.equal((await session.say('Hello')).at(-1).stop_reason.type, 'end_turn');
  });

  test("users' text is stored as text", async () => {
    const text = `"'); DROP TABLE agent; -- \\ / \u2028 \t 😀 \u{2D800} <b>%s%n</b>`;
    const agent = await stack.api.agent({
      name: text,
      system: text,
      metadata: { [text.slice(0, 9)]: text },
    });
    assert.deepEqual(
      [agent.name, agent.system, agent.metadata],
      [text, text, { [text.slice(0, 9)]: text }],
    );
  });

  test('what cannot be honoured, or breaks a rule, is refused by name', async () => {
    const labels = Object.fromEntries(Array.from({ length: 17 }, (_, i) => [i, 'x']));
    for (const [definition, path] of [
      [{ mcp_servers: [{ type: 'url', name: 'a', url: 'http://a.invalid' }] }, 'mcp_servers'],
      [{ multiagent: { type: 'coordinator', agents: [] } }, 'multiagent'],
      [{ tools: [toolset('always_allow', [{ name: 'web_search' }])] }, 'tools.0.configs'],
      [{ tools: [toolset('sometimes')] }, 'tools.0.default_config.permission_policy.type'],
      [{ tools: [toolset(), toolset('always_ask')] }, 'tools.1.type'],
      [{ tools: [toolset('auto', [{ name: 'bash' }, { name: 'bash' }])] }, 'tools.0.configs'],
      [{ tools: [custom('bash')] }, 'tools.0.name'],
      [{ tools: [custom('a b')] }, 'tools.0.name'],
      [{ tools: [custom('a'), custom('a')] }, 'tools.1.name'],
      [{ name: '😀'.repeat(257) }, 'name'],
      [{ metadata: labels }, 'metadata'],
      [{ metadata: { a: 'x'.repeat(513) } }, 'metadata.a'],
    ]) {
      const error = await stack.api.refused(400, /./, 'POST', '/v1/agents', {
        name: 'a',
        model: 'm',
        ...definition,
      });
      assert.equal(error.details.issues[0].path, path);
    }
    assert.equal((await stack.api.agent({ name: '😀'.repeat(256) })).version, 1);
  });
});
