// Programs that import the packed SDK: checked by strict tsc, and then run against a server.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { sourceRoot } from '../support/paths.mjs';
import { project, TOOLS } from '../support/sdk.mjs';
import { execute } from '../support/server.mjs';
import { sharedStack } from '../support/stack.mjs';

const CLIENT = `
import { ManagedAgentsClient } from 'managed-agents/sdk';

const client = new ManagedAgentsClient({
  baseUrl: 'http://127.0.0.1:3000',
});
`;

const PROGRAMS = {
  chat: `${CLIENT}
const session = await client.sessions.create({
  agent: 'agent_assistant',
  environment_id: 'env_default',
});

for await (const event of client.sessions.chat(session.id, 'Hello')) {
  if (event.type === 'agent.message_chunk') {
    process.stdout.write(event.delta ?? '');
  }
}`,

  refusal: `${CLIENT}
import { ManagedAgentsApiError } from 'managed-agents/sdk';

try {
  await client.sessions.create({ agent: 'assistant' });
} catch (error) {
  if (error instanceof ManagedAgentsApiError && error.code === 'invalid_agent_ref') {
    console.log(error.status, error.type);
  }
  throw error;
}`,

  settings: `${CLIENT}
const { revision, saved_config, effective_config, restart_required, secret_states, adapters } =
  await client.settings.get();
const { valid, errors, warnings } = await client.settings.validate(saved_config);
const saved = await client.settings.patch({ model: { vendor: 'anthropic' } });
console.log(effective_config.model.vendor, restart_required, secret_states.model.api_key);
console.log(adapters.model.length > 0, valid, errors, warnings);
console.log(saved.saved_config.model.vendor, saved.revision - revision);`,

  docs: [
    ...fs.readFileSync(path.join(sourceRoot, 'docs/sdk.md'), 'utf8').matchAll(/```ts\n(.*?)```/gs),
  ]
    .map(([, code]) => code)
    .join('\n'),

  // Only checked. A type that had decayed to `any` would leave a directive unused.
  types: `${CLIENT}
import type { EventOf } from 'managed-agents/sdk';

const agent = await client.agents.get('a');
await client.agents.update(agent.id, { system: 'New.', tools: agent.tools, model: agent.model });
const result: EventOf<'agent.tool_result'>['is_error'] = false;
const secret: string = (await client.apiKeys.create({ name: 'k' })).secret_key;
const accepted: true = (await client.sessions.message('s', 'Hi', { stream: false })).accepted;
// @ts-expect-error
await client.agents.create({ name: 'no model' });
// @ts-expect-error
await client.sessions.list({ statuses: ['asleep'] });
// @ts-expect-error
await client.settings.patch({ model: { vendor: 1 } });
// @ts-expect-error
(await client.runs.list()).data[0].colour;
// @ts-expect-error
for await (const event of client.sessions.tail('s')) event.delta;`,
};

describe('the packed TypeScript SDK', () => {
  const stack = sharedStack();
  const run = (name) => execute(process.execPath, [`${name}.js`], { cwd: project });

  async function compile() {
    for (const [name, code] of Object.entries(PROGRAMS)) {
      const aimed = code.replaceAll('http://127.0.0.1:3000', stack.server.url);
      fs.writeFileSync(path.join(project, `${name}.ts`), aimed);
    }
    const compilerOptions = {
      strict: true,
      module: 'nodenext',
      target: 'es2022',
      lib: ['es2022'],
      typeRoots: [path.join(sourceRoot, 'node_modules/@types')],
      types: ['node'],
    };
    fs.writeFileSync(path.join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    return execute(path.join(TOOLS, 'tsc'), [], { cwd: project });
  }

  test('programs that use it pass strict tsc, and wrong ones do not', async () => {
    assert.deepEqual(await compile(), { code: 0, stdout: '', stderr: '' });
  });

  test('it has no dependencies, and the version of the server', async () => {
    const installed = path.join(project, 'node_modules');
    const { version } = JSON.parse(fs.readFileSync(`${installed}/managed-agents/package.json`));
    assert.deepEqual(fs.readdirSync(installed), ['.package-lock.json', 'managed-agents']);
    assert.equal(version, (await stack.api.get('/')).version);
  });

  test('a chat prints the reply', async () => {
    stack.model.scriptFor('Hello', { text: ['Good ', 'morning', '.'] });
    assert.deepEqual(await run('chat'), { code: 0, stdout: 'Good morning.', stderr: '' });
  });

  test('a refusal can be told by its code', async () => {
    const { code, stdout, stderr } = await run('refusal');
    assert.deepEqual([code, stdout], [1, '400 invalid_request_error\n']);
    assert.match(stderr, /ManagedAgentsApiError: API error 400: /);
  });

  test('the examples of docs/sdk.md run', async () => {
    const { code, stdout, stderr } = await run('docs');
    assert.equal(code, 0, stderr);
    assert.match(stdout, /^doneassistant \d+\n.*session\.status_idle\n$/s);
  });

  test('the settings are read, validated and patched', async () => {
    const { stdout, stderr } = await run('settings');
    assert.equal(
      stdout,
      'openai_compatible false configured\ntrue true [] []\nanthropic 1\n',
      stderr,
    );
  });
});
