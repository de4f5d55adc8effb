// A server, a scripted model and a client, and the checks that every test ends with.
import assert from 'node:assert/strict';
import { after, afterEach, before } from 'node:test';
import { Api, ofType, textOf } from './api.mjs';
import { ScriptedModel } from './model.mjs';
import { Server } from './server.mjs';

/** One for each wire. */
export const PROVIDERS = ['openai_compatible', 'anthropic', 'xai'];
export const PROVIDER_KEY = 'provider-key-0123456789';
export const isRoot = process.getuid() === 0;

class Stack {
  model = new ScriptedModel();

  /** `provider` picks the wire, `config` adds to its settings, and `tls` is for the model's server. */
  async start({ provider = PROVIDERS[0], config, tls, ...options } = {}) {
    await this.model.start(tls);
    const model = {
      provider,
      base_url: this.model.url,
      api_key: PROVIDER_KEY,
      id: 'scripted',
      api: provider === 'xai' ? 'responses' : undefined,
      ...config,
    };
    this.server = new Server({ model, ...options });
    this.api = new Api(this.server);
    await this.server.start();
    return this;
  }

  check() {
    assert.deepEqual(this.api.problems.splice(0), []);
    assert.deepEqual(this.model.violations.splice(0), []);
  }

  /** `crashes` allows for a test that kills processes itself. */
  async stop({ crashes = false } = {}) {
    await this.server.hurry();
    this.model.stop();
    this.check();
    assert.doesNotMatch(this.server.output, /Sanitizer|runtime error:|CRITICAL|\*\* ERROR/);
    if (!crashes) assert.doesNotMatch(this.server.output, /ended with|"level":"error"/);
  }

  /** The worst failure is one that stays in the history. So the session has to work twice more. */
  async assertUsable(session) {
    for (const restart of [false, true]) {
      if (restart) await this.server.restart();
      const events = await session.say('Are you there?');
      assert.equal(
        events.at(-1).stop_reason.type,
        'end_turn',
        JSON.stringify(ofType(events, 'session.error')),
      );
      assert.ok(this.model.requests.at(-1).history.at(-1).text.endsWith('Are you there?'));
    }
  }

  /** Has the model take these steps in one turn, and resolves with the results of its calls. */
  async tools(session, ...steps) {
    const events = await session.say(this.model.script(...steps));
    return ofType(events, 'agent.tool_result').map((event) => ({
      text: textOf(event),
      failed: event.is_error,
    }));
  }
}

/** One stack for all the tests of the enclosing describe(). */
export function sharedStack(options) {
  const stack = new Stack();
  before(() => stack.start(options));
  afterEach(() => stack.check());
  after(() => stack.stop(options));
  return stack;
}

/** A stack for the test `t` alone. */
export function ownStack(t, options) {
  const stack = new Stack();
  t.after(() => stack.stop(options));
  return stack.start(options);
}
