// A scripted model on loopback. It speaks all three wires, and refuses what real providers refuse.
//
// `model.script(...steps)` returns a prompt. The requests of a turn that was sent that prompt get
// the steps in order, and any request after the last step gets "done". A step is:
//
//   'text'
//   { thinking?, text?: string or pieces, calls?: [{ name, input, id? }], stop?, usage? }
//   { status, body?, headers? }      an HTTP error
//   { frames: [object or string] }   exactly this stream
//   (request, response) => step      decided late; returning nothing leaves the response to it
//
// A piece of text may be a promise, which holds the stream up until it resolves. `usage` is
// { input, output, more? }, where `more` has members in the wire's own terms.
import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import { readAnthropic, readChatCompletions, readResponses } from './history-rules.mjs';

let callCount = 0;
const frame = (data) =>
  typeof data === 'string'
    ? data
    : `${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
const halves = (text) => [text.slice(0, 1), text.slice(1)];

export const DONE = 'data: [DONE]\n\n';
export const chunk = (delta, finish_reason = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
});

async function* chatCompletionsFrames({ thinking, text, calls, stop, usage }) {
  yield chunk({ role: 'assistant', content: '' });
  if (thinking) yield chunk({ reasoning_content: thinking });
  for (const piece of text) yield chunk({ content: await piece });
  for (const [index, { id, name, input }] of calls.entries()) {
    yield chunk({
      tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }],
    });
    for (const part of halves(JSON.stringify(input)))
      yield chunk({ tool_calls: [{ index, function: { arguments: part } }] });
  }
  yield chunk({}, stop ?? (calls.length ? 'tool_calls' : 'stop'));
  yield {
    choices: [],
    usage: { prompt_tokens: usage.input, completion_tokens: usage.output, ...usage.more },
  };
  yield DONE;
}

async function* anthropicFrames({ thinking, text, calls, stop, usage }) {
  let index = 0;
  async function* block(content_block, values, toDelta) {
    yield { type: 'content_block_start', index, content_block };
    for (const value of values)
      yield { type: 'content_block_delta', index, delta: toDelta(await value) };
    yield { type: 'content_block_stop', index: index++ };
  }
  yield {
    type: 'message_start',
    message: { usage: { input_tokens: usage.input, output_tokens: 1 } },
  };
  yield { type: 'ping' };
  if (thinking) {
    const deltas = [
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature: `signed:${thinking}` },
    ];
    yield* block({ type: 'thinking', thinking: '' }, deltas, (delta) => delta);
  }
  if (text.length)
    yield* block({ type: 'text', text: '' }, text, (piece) => ({
      type: 'text_delta',
      text: piece,
    }));
  for (const { id, name, input } of calls) {
    yield* block(
      { type: 'tool_use', id, name, input: {} },
      halves(JSON.stringify(input)),
      (partial_json) => ({ type: 'input_json_delta', partial_json }),
    );
  }
  const stop_reason = stop ?? (calls.length ? 'tool_use' : 'end_turn');
  yield {
    type: 'message_delta',
    delta: { stop_reason },
    usage: { output_tokens: usage.output, ...usage.more },
  };
  yield { type: 'message_stop' };
}

async function* responsesFrames({ thinking, text, calls, stop, usage }) {
  let output_index = 0;
  async function* item(start, event, deltas, finish) {
    let whole = '';
    yield { type: 'response.output_item.added', output_index, item: start };
    for (const pending of deltas) {
      const delta = await pending;
      whole += delta;
      yield { type: `response.${event}.delta`, output_index, delta };
    }
    const done = { ...start, ...finish(whole), status: 'completed' };
    yield { type: 'response.output_item.done', output_index: output_index++, item: done };
  }
  yield { type: 'response.created', response: { status: 'in_progress', usage: null } };
  if (thinking)
    yield* item(
      { type: 'reasoning', id: 'rs_1', summary: [] },
      'reasoning_summary_text',
      [thinking],
      (whole) => ({
        summary: [{ type: 'summary_text', text: whole }],
        encrypted_content: `sealed:${whole}`,
      }),
    );
  if (text.length)
    yield* item(
      { type: 'message', role: 'assistant', content: [] },
      'output_text',
      text,
      (whole) => ({
        content: [{ type: 'output_text', text: whole }],
        phase: calls.length ? 'commentary' : 'final_answer',
      }),
    );
  for (const { id, name, input } of calls)
    yield* item(
      { type: 'function_call', call_id: id, name, arguments: '' },
      'function_call_arguments',
      halves(JSON.stringify(input)),
      (whole) => ({ arguments: whole }),
    );
  const status = stop ? 'incomplete' : 'completed';
  yield {
    type: `response.${status}`,
    response: {
      status,
      incomplete_details: stop ? { reason: stop } : null,
      usage: { input_tokens: usage.input, output_tokens: usage.output, ...usage.more },
    },
  };
}

const WIRES = {
  '/v1/responses': { read: readResponses, frames: responsesFrames },
  '/v1/chat/completions': { read: readChatCompletions, frames: chatCompletionsFrames },
  '/v1/messages': { read: readAnthropic, frames: anthropicFrames },
};

async function perform(step, wire, response) {
  if (step.status) {
    response.writeHead(step.status, { 'content-type': 'application/json', ...step.headers });
    response.end(JSON.stringify(step.body ?? { error: { message: `scripted ${step.status}` } }));
    return;
  }
  const reply = {
    usage: { input: 100, output: 10 },
    ...step,
    text: [step.text ?? []].flat(),
    calls: (step.calls ?? []).map((call) => ({ id: `call_${++callCount}`, ...call })),
  };
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for await (const data of step.frames ?? wire.frames(reply)) response.write(frame(data));
  response.end();
}

export class ScriptedModel {
  /** Every request that was accepted: { path, body, headers, system, history, tools }. */
  requests = [];
  /** Why each request that broke a provider's rules was refused. */
  violations = [];
  /** The step for a request that names no script, or whose script has run out. */
  fallback = 'done';
  /** Sees each request first, and returns a step to take in place of the script's, or nothing. */
  intercept = () => {};
  /** What GET /models lists; or a function from { query, headers } to a { status, body } step. */
  catalogue = [{ id: 'scripted' }];
  #scripts = new Map();
  #sockets = new Set();
  #server;
  /** How many connections it has accepted. */
  connections = 0;

  /** With `tls`, the options of http2.createSecureServer(), it speaks HTTP/2 unless they say `isHttp1`. */
  async start(tls) {
    const answer = (request, response) => this.#answer(request, response);
    const createSecure = tls?.isHttp1 ? https.createServer : http2.createSecureServer;
    this.#server = tls ? createSecure(tls, answer) : http.createServer(answer);
    this.#server.keepAliveTimeout = 600_000;
    this.#server.on('connection', (socket) => {
      this.connections++;
      this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)));
    });
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `${tls ? 'https' : 'http'}://127.0.0.1:${this.#server.address().port}/v1`;
    return this;
  }

  stop() {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  script(...steps) {
    return this.scriptFor(`Follow script ${this.#scripts.size + 1}.`, ...steps);
  }

  scriptFor(prompt, ...steps) {
    this.#scripts.set(prompt, steps);
    return prompt;
  }

  #nextStep({ history }) {
    const prompt = history.findLast((message) => message.role === 'user' && message.text)?.text;
    return this.#scripts.get(prompt?.split('\n\n').at(-1))?.shift() ?? this.fallback;
  }

  async #list({ url, headers }, response) {
    const query = Object.fromEntries(new URL(url, this.url).searchParams);
    const step = Array.isArray(this.catalogue)
      ? { status: 200, body: { data: this.catalogue } }
      : await this.catalogue({ query, headers });
    await perform(step, null, response);
  }

  async #answer(incoming, response) {
    if (incoming.method === 'GET' && incoming.url.split('?')[0] === '/v1/models')
      return this.#list(incoming, response);
    const wire = WIRES[incoming.url];
    const bytes = await incoming.toArray().catch(() => null);
    let request;
    if (!bytes) return; // the server was killed while it asked
    try {
      const body = JSON.parse(
        new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(bytes)),
      );
      request = { path: incoming.url, body, headers: incoming.headers, ...wire.read(body) };
    } catch (error) {
      this.violations.push(`${incoming.url}: ${error.message}`);
      return perform({ status: 400, body: { error: { message: error.message } } }, wire, response);
    }
    this.requests.push(request);
    let step = this.intercept(request) ?? this.#nextStep(request);
    if (typeof step === 'function') step = await step(request, response);
    if (step !== undefined)
      await perform(typeof step === 'string' ? { text: step } : step, wire, response);
  }
}

/** A step that makes one call. */
export const call = (name, input) => ({ calls: [{ name, input }] });
export const bash = (command, more) => call('bash', { command, ...more });
