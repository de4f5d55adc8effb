// `./bootstrap demo`: the real stack in a throwaway workspace, with the scripted model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { FIX, SET_UP } from './coding-task.mjs';
import { ScriptedModel } from './model.mjs';
import { cleanEnvironment, Server } from './server.mjs';

const model = await new ScriptedModel().start();
const server = new Server({
  model: { provider: 'openai_compatible', base_url: model.url, id: 'scripted' },
});
await server.start();

console.log(`
The model in this demo is SCRIPTED: its words and tool calls are written out in advance.
All else is real: nginx, the database, the agent loop, the sandbox and every tool's output.
`);
const prompt = model.scriptFor(
  'Write the sample project, then find out why its test fails and fix it.',
  { text: 'Here is the sample project.', ...SET_UP },
  ...FIX,
);
console.log(`$ managed-agents chat agent_assistant --message "${prompt}"`);

const args = ['chat', 'agent_assistant', '--port', server.port, '--message', prompt];
await once(spawn(server.program, args, { env: cleanEnvironment, stdio: 'inherit' }), 'close');
await server.stop();
model.stop();

if (model.requests.at(-1)?.history.at(-1).text.startsWith('PASS')) {
  console.log(
    '\nFor a real model, export ANTHROPIC_API_KEY or OPENAI_API_KEY and run ./bootstrap start',
  );
} else {
  console.error(`\nThe demo did not work. The server said:\n${server.output}`);
  process.exitCode = 1;
}
