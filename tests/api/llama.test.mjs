// Each adapter against a real llama-server, whose path is in LLAMA_SERVER.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { after, before, describe, test } from 'node:test';
import { ofType } from '../support/api.mjs';
import { scratchDirectory } from '../support/paths.mjs';
import { freePort } from '../support/port.mjs';
import { ownStack, PROVIDERS } from '../support/stack.mjs';
import { writeTinyModel } from '../support/tiny-model.mjs';
import { until } from '../support/wait.mjs';

const skip = !process.env.LLAMA_SERVER && 'LLAMA_SERVER is not set';
// The model calls a tool in about one turn of three, so this many all but cannot miss.
const MAX_TURNS = 100;

describe('llama-server', () => {
  let llama, url;

  before(async () => {
    if (skip) return;
    const cwd = scratchDirectory();
    writeTinyModel(`${cwd}/tiny.gguf`, `${cwd}/tools.jinja`);
    const port = await freePort();
    const args = `-m tiny.gguf --host 127.0.0.1 --port ${port} --offline --no-ui -t 1 -np 1 -c 32768 --jinja --chat-template-file tools.jinja`;
    llama = spawn(process.env.LLAMA_SERVER, args.split(' '), { cwd, stdio: 'ignore' });
    url = `http://127.0.0.1:${port}`;
    await until(async () => (await fetch(`${url}/health`).catch(() => null))?.ok);
  });
  after(() => llama?.kill());

  test(
    'llama-server passes a connection test on each wire, and lists its model',
    { skip },
    async (t) => {
      const { api } = await ownStack(t);
      for (const name of ['messages', 'responses', 'chat_completions']) {
        await api.post('/v1/x/providers', {
          name,
          api: name,
          vendor: 'openai_compatible',
          base_url: `${url}/v1`,
        });
        const { data } = await api.get(`/v1/x/providers/${name}/models`);
        const { ok, checks } = await api.post(`/v1/x/providers/${name}/test`, {
          model: data[0].id,
        });
        assert.deepEqual([ok, checks.at(-1).message], [true, 'tiny.gguf answered.']);
      }
    },
  );

  for (const provider of PROVIDERS) {
    test(
      `the ${provider} adapter completes a tool-calling turn with llama-server`,
      { skip },
      async (t) => {
        const { api } = await ownStack(t, { provider, config: { base_url: `${url}/v1` } });
        const configs = [{ name: 'glob', enabled: true }];
        const tools = [
          { type: 'agent_toolset_20260401', default_config: { enabled: false }, configs },
        ];

        for (let turn = 0; turn < MAX_TURNS; turn++) {
          const events = await (await api.session({ tools, system: 'Look.' })).say('Find a file.');
          assert.deepEqual(ofType(events, 'session.error'), []);
          assert.equal(events.at(-1).stop_reason.type, 'end_turn');
          const ran = ofType(events, 'agent.tool_result').find((result) => !result.is_error);
          if (!ran) continue;

          const use = events.find((event) => event.id === ran.tool_use_id);
          assert.deepEqual([use.name, typeof use.input.pattern], ['glob', 'string']);
          const { seq, model_usage: usage } = ofType(events, 'span.model_request_end').at(-1);
          assert.ok(seq > ran.seq, 'the model took the result and answered');
          assert.ok(
            usage.input_tokens + usage.cache_read_input_tokens > 100 && usage.output_tokens > 0,
          );
          return;
        }
        assert.fail('the model never called a tool');
      },
    );
  }
});
