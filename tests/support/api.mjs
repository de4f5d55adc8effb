// Clients for tests. Every reply and event that passes through them is checked against the
// OpenAPI document and the official SDK's types, and what is wrong collects in `problems`.
import assert from 'node:assert/strict';
import Anthropic from '@anthropic-ai/sdk';
import { contractOf } from './openapi.mjs';
import { problemsWithEvent, problemsWithReply } from './schemas.mjs';
import { until } from './wait.mjs';

/** The frames that the official API does not have. */
const OWN_FRAMES = /^(agent\.(message_chunk|message_stream_\w+|tool_output)|change|resync)$/;

export const types = (events) => events.map((event) => event.type);
export const ofType = (events, type) => events.filter((event) => event.type === type);
export const textOf = (event) => event.content.map((block) => block.text).join('');
export const userMessage = (text) => ({ type: 'user.message', content: [{ type: 'text', text }] });
export const toolset = (policy = 'always_allow', configs = []) => ({
  type: 'agent_toolset_20260401',
  default_config: { permission_policy: { type: policy } },
  configs,
});

export const customTool = (name, more) => ({
  type: 'custom',
  name,
  description: 'Does it.',
  input_schema: { type: 'object' },
  ...more,
});
export const confirm = (tool_use_id, result, more) => ({
  type: 'user.tool_confirmation',
  tool_use_id,
  result,
  ...more,
});
export const answer = (custom_tool_use_id, content) => ({
  type: 'user.custom_tool_result',
  custom_tool_use_id,
  content,
});
export const waitingFor = (events) => events.at(-1).stop_reason.event_ids;
export const errorsOf = (events) =>
  ofType(events, 'session.error').map(({ error }) => `${error.type} ${error.retry_status.type}`);

/** Calls `onEvent` for each frame of a stream whose text is given to the returned function. */
function frameReader(onEvent) {
  let rest = '';
  return (text) => {
    const frames = (rest + text).split('\n\n');
    rest = frames.pop();
    for (const frame of frames.filter((candidate) => !candidate.startsWith(':'))) {
      const fields = Object.fromEntries(frame.split('\n').map((line) => line.split(/: (.*)/s, 2)));
      onEvent(JSON.parse(fields.data), fields);
    }
  };
}

/** An open stream, whose events collect as they come. */
class EventStream {
  ended = false;

  constructor(response, controller, events) {
    this.events = events;
    this.headers = response.headers;
    this.close = () => controller.abort();
    this.done = this.#read(response);
  }

  async #read(response) {
    const read = frameReader((event) => this.events.push(event));
    try {
      for await (const text of response.body.pipeThrough(new TextDecoderStream())) read(text);
    } catch (error) {
      this.error = error;
    }
    this.ended = true;
    return this.events;
  }

  /** Resolves with the `count`th event of that type. */
  next(type, count = 1) {
    return until(() => ofType(this.events, type)[count - 1], `${type} number ${count}`);
  }
}

export class Api {
  problems = [];
  checked = 0;
  headers = {};

  constructor(server) {
    this.server = server;
  }

  /** The official client. Only baseURL is changed; its fetch is the real one, watched. */
  get sdk() {
    return new Anthropic({
      baseURL: this.server.url,
      apiKey: this.key ?? 'unused',
      logLevel: 'off',
      fetch: this.fetch,
    });
  }

  #note(problems) {
    this.checked++;
    this.problems.push(...problems);
  }

  #watchStream(response, contract) {
    const decoder = new TextDecoder('utf-8', { fatal: true });
    const read = frameReader((event, fields) => {
      if (fields.event !== event.type || (fields.id ?? '0') !== String(event.seq ?? 0)) {
        this.problems.push(`a frame's fields disagree with its data: ${JSON.stringify(fields)}`);
      }
      this.problems.push(...contract.frame(event));
      if (!OWN_FRAMES.test(event.type)) this.#note(problemsWithEvent(event));
    });
    const transform = (bytes, controller) => {
      read(decoder.decode(bytes, { stream: true }));
      controller.enqueue(bytes);
    };
    return new Response(response.body.pipeThrough(new TransformStream({ transform })), response);
  }

  /** The real one, watched. */
  fetch = async (url, init) => {
    const response = await fetch(url, init);
    if (String(url).startsWith('data:')) return response; // how the official SDK tries FormData
    const { pathname } = new URL(url);
    const contract = contractOf(init.method, pathname);
    const type = response.headers.get('content-type')?.split(';')[0];
    if (!response.headers.get('request-id')) this.problems.push(`no request-id from ${url}`);
    if (response.ok && !(init.body instanceof FormData || init.duplex))
      this.problems.push(...contract.request(init.body));
    if (init.method === 'HEAD' || response.headers.has('content-disposition')) return response;
    if (type === 'text/event-stream') return this.#watchStream(response, contract);

    const body = await response.clone()[type === 'application/json' ? 'json' : 'text']();
    this.problems.push(...contract.reply(response.status, type, body));
    if (response.ok) this.#note(problemsWithReply(init.method, pathname, body));
    return response;
  };

  /** A body that is not a string, a Buffer or a form is sent as JSON. */
  raw(method, path, body, { headers, signal } = {}) {
    const authorization = this.key && { authorization: `Bearer ${this.key}` };
    return this.fetch(this.server.url + path, {
      method,
      signal,
      headers: { ...authorization, ...this.headers, ...headers },
      body:
        typeof body === 'string' || Buffer.isBuffer(body) || body instanceof FormData
          ? body
          : JSON.stringify(body),
    });
  }

  async json(method, path, body, options) {
    const response = await this.raw(method, path, body, options);
    const reply = await response.json();
    assert.equal(response.status, 200, `${method} ${path}: ${JSON.stringify(reply)}`);
    return reply;
  }

  get(path, options) {
    return this.json('GET', path, undefined, options);
  }

  post(path, body, options) {
    return this.json('POST', path, body, options);
  }

  /** Asserts an error envelope whose message matches, and resolves with its `error`. */
  async refused(status, pattern, method, path, body, options) {
    const response = await this.raw(method, path, body, options);
    const reply = await response.json();
    assert.equal(response.status, status, JSON.stringify(reply));
    assert.equal(reply.type, 'error');
    assert.equal(reply.request_id, response.headers.get('request-id'));
    assert.match(reply.error.message, pattern);
    return reply.error;
  }

  async stream(method, path, body, headers, events = []) {
    const controller = new AbortController();
    const response = await this.raw(method, path, body, { headers, signal: controller.signal });
    if (!response.ok) assert.fail(`${method} ${path}: ${await response.text()}`);
    return new EventStream(response, controller, events);
  }

  upload(name, bytes, { type, ...options } = {}) {
    const form = new FormData();
    form.set('file', new Blob([bytes], { type }), name);
    return this.post('/v1/files', form, options);
  }

  async download(fileId) {
    const response = await this.raw('GET', `/v1/files/${fileId}/content`);
    assert.equal(response.status, 200);
    return Buffer.from(await response.arrayBuffer());
  }

  agent(definition) {
    return this.post('/v1/agents', {
      name: 'tester',
      model: 'default',
      tools: [toolset()],
      ...definition,
    });
  }

  /** A new session, of the starter agent or of a new one with this definition. */
  async session(definition, more) {
    const agent = definition ? (await this.agent(definition)).id : 'agent_assistant';
    return new Session(this, (await this.post('/v1/sessions', { agent, ...more })).id);
  }
}

export class Session {
  constructor(api, id) {
    Object.assign(this, { api, id, path: `/v1/sessions/${id}` });
  }

  /** Starts a turn on /messages, and resolves with its stream. */
  begin(content) {
    return this.api.stream('POST', `${this.path}/messages`, { content });
  }

  /** Runs a turn, and resolves with its events. */
  async say(content) {
    const stream = await this.begin(content);
    await stream.done;
    assert.ifError(stream.error);
    return stream.events;
  }

  async send(...events) {
    return (await this.api.post(`${this.path}/events`, { events })).data;
  }

  /** Its events are added to `events`, if that is given. */
  watch(query = '', headers = {}, events = []) {
    return this.api.stream('GET', `${this.path}/events/stream${query}`, undefined, headers, events);
  }

  read() {
    return this.api.get(this.path);
  }

  async events() {
    const events = [];
    for (let page = ''; page !== null;) {
      const reply = await this.api.get(`${this.path}/events?page=${page}`);
      events.push(...reply.data);
      page = reply.next_page;
    }
    return events;
  }

  /** Resolves with its events, once it is idle. */
  async settled() {
    await until(async () => (await this.read()).status === 'idle');
    return this.events();
  }
}
