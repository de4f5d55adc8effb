// What real providers refuse in a request. Each reader checks one wire's rules, and returns the
// history in a plain form: { role, text, calls?, callId?, isError? }.
import assert from 'node:assert/strict';

const NAME = /^[a-zA-Z0-9_-]{1,64}$/;
const ANTHROPIC_BLOCKS = [
  'text',
  'image',
  'document',
  'search_result',
  'tool_use',
  'tool_result',
  'thinking',
  'redacted_thinking',
];
const isObject = (value) => value?.constructor === Object;

function checkTool(name, schema) {
  assert.match(name, NAME);
  assert.equal(schema.type, 'object');
  assert.ok(isObject(schema.properties), 'a schema needs properties');
  assert.ok(!schema.oneOf && !schema.anyOf && !schema.allOf, 'no combinator at the root');
}

function checkOrder(history) {
  const seen = new Set();
  const open = new Set();
  assert.equal(history[0]?.role, 'user', 'a user has to speak first');
  assert.notEqual(history.at(-1).role, 'assistant', 'the assistant cannot speak last');
  for (const { role, text, calls = [], callId, media = [] } of history) {
    if (role === 'tool')
      assert.ok(open.delete(callId), `a result for ${callId}, which is not open`);
    else assert.equal(open.size, 0, 'every call needs its result before anything else');
    assert.ok(text.trim() || calls.length || media.length, `an empty ${role} message`);
    for (const { id, name, input } of calls) {
      assert.match(id, /^[a-zA-Z0-9_-]{1,40}$/);
      assert.match(name, NAME);
      assert.ok(isObject(input), 'arguments are an object');
      assert.ok(!seen.has(id), `the call id ${id} is used twice`);
      seen.add(id);
      open.add(id);
    }
  }
  assert.equal(open.size, 0, 'a call has no result');
}

function readBlocks(content) {
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
  const texts = blocks
    .filter((block) => ['text', 'input_text'].includes(block.type))
    .map((block) => block.text);
  for (const text of texts) assert.ok(text.trim(), 'a blank text block');
  const media = blocks.filter((block) =>
    ['image', 'document', 'image_url', 'file', 'input_image', 'input_file'].includes(block.type),
  );
  return { text: texts.join('\n\n'), media };
}

export function readChatCompletions(body) {
  const tools = (body.tools ?? []).map((tool) => tool.function);
  assert.notEqual(body.tools?.length, 0, 'tools cannot be empty');
  for (const tool of tools) checkTool(tool.name, tool.parameters);
  const system = body.messages[0]?.role === 'system' ? body.messages[0].content : undefined;
  const history = body.messages.slice(system ? 1 : 0).map((message) => ({
    role: message.role,
    ...readBlocks(message.content),
    callId: message.tool_call_id,
    calls: message.tool_calls?.map(({ id, function: call }) => ({
      id,
      name: call.name,
      input: JSON.parse(call.arguments),
    })),
  }));
  assert.ok(history.every(({ role }) => ['user', 'assistant', 'tool'].includes(role)));
  assert.ok(
    history.every(({ role, media }) => role === 'user' || !media.length),
    'only users send media',
  );
  checkOrder(history);
  return { system, history, tools: tools.map((tool) => tool.name) };
}

function readAnthropicMessage({ role, content }) {
  const of = (type) => content.filter((block) => block.type === type);
  const results = of('tool_result');
  assert.deepEqual(content.slice(0, results.length), results, 'results come first');
  for (const block of of('thinking')) assert.ok(block.signature, 'thinking needs its signature');
  for (const block of content)
    assert.ok(
      ANTHROPIC_BLOCKS.includes(block.type) && !block.opaque,
      `a foreign ${block.type} block`,
    );
  const rest = { role, ...readBlocks(content), calls: of('tool_use') };
  return [
    ...results.map((result) => ({
      role: 'tool',
      callId: result.tool_use_id,
      isError: result.is_error,
      ...readBlocks(result.content),
    })),
    ...(results.length && results.length === content.length ? [] : [rest]),
  ];
}

export function readAnthropic(body) {
  assert.ok(
    (JSON.stringify(body).match(/"cache_control":/g) ?? []).length <= 4,
    'too many cache marks',
  );
  assert.ok(body.max_tokens > 0, 'max_tokens is required');
  for (const tool of body.tools ?? []) checkTool(tool.name, tool.input_schema);
  body.messages.forEach(({ role }, i) => assert.equal(role, i % 2 ? 'assistant' : 'user'));
  const history = body.messages.flatMap(readAnthropicMessage);
  checkOrder(history);
  return {
    system: body.system && readBlocks(body.system).text,
    history,
    tools: (body.tools ?? []).map((tool) => tool.name),
  };
}

/** The items of one reply become one message. */
function addResponsesItem(history, item, next) {
  const assistant = () => {
    if (history.at(-1)?.role !== 'assistant')
      history.push({ role: 'assistant', text: '', media: [], calls: [] });
    return history.at(-1);
  };
  if (item.type === 'reasoning') {
    assert.ok(
      item.id && item.summary && (item.encrypted_content || item.content),
      'reasoning that was not stored',
    );
    assert.ok(
      ['reasoning', 'function_call'].includes(next?.type) || next?.role === 'assistant',
      'reasoning without the item that follows it',
    );
  } else if (item.type === 'function_call') {
    assistant().calls.push({
      id: item.call_id,
      name: item.name,
      input: JSON.parse(item.arguments),
    });
  } else if (item.type === 'function_call_output') {
    history.push({ role: 'tool', callId: item.call_id, ...readBlocks(item.output) });
  } else if (item.role === 'assistant') {
    assistant().text += readBlocks(item.content).text;
  } else {
    assert.equal(item.role, 'user');
    for (const { type } of item.content) assert.match(type, /^input_/);
    history.push({ role: 'user', ...readBlocks(item.content) });
  }
}

export function readResponses(body) {
  const history = [];
  assert.equal(body.store, false, 'the provider would keep the conversation');
  assert.ok(!(body.max_output_tokens < 16), 'max_output_tokens is at least 16');
  for (const tool of body.tools ?? []) {
    checkTool(tool.name, tool.parameters);
    assert.equal(tool.strict, false, 'a strict tool has no optional parameters');
  }
  body.input.forEach((item, i) => addResponsesItem(history, item, body.input[i + 1]));
  checkOrder(history);
  return { system: body.instructions, history, tools: (body.tools ?? []).map((tool) => tool.name) };
}
