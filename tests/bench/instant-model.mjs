// A scripted OpenAI-compatible chat endpoint on loopback, for the yardstick.
//
//   node instant-model.mjs PORT
//
// The last user message is the script:
//   say N [GAP_MS]    answer with N text deltas, GAP_MS apart (default: all at once)
//   bash N COMMAND    call the bash tool with COMMAND N times in a row, then answer
//                     with the last tool result
// Anything else is answered like "say 1".
import http from 'node:http';

const chunk = (delta, finish = null, usage) =>
  `data: ${JSON.stringify({
    id: 'chatcmpl-scripted',
    object: 'chat.completion.chunk',
    created: 1,
    model: 'scripted',
    choices: [{ index: 0, delta, finish_reason: finish }],
    usage,
  })}\n\n`;

const USAGE = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
const OPEN = chunk({ role: 'assistant', content: '' });
const WORD = chunk({ content: 'word ' });
const close = (reason) => `${chunk({}, reason, USAGE)}data: [DONE]\n\n`;
const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

let calls = 0;

function say(res, words, gapMs) {
  if (!gapMs) return res.end(OPEN + WORD.repeat(words) + close('stop'));
  res.write(OPEN + WORD);
  let sent = 1;
  const timer = setInterval(
    () => (sent++ < words ? res.write(WORD) : res.end(close('stop'))),
    gapMs,
  );
  res.on('close', () => clearInterval(timer));
  res.on('finish', () => clearInterval(timer));
}

function answer(messages, res) {
  const at = messages.findLastIndex((message) => message.role === 'user');
  const script = textOf(messages[at]?.content);
  const bash = /^bash (\d+) (.*)/ms.exec(script);
  if (!bash) {
    const [, words = 1, gapMs = 0] = /^say (\d+)(?: (\d+))?/m.exec(script) ?? [];
    return say(res, Number(words), Number(gapMs));
  }
  const results = messages.slice(at).filter((message) => message.role === 'tool');
  if (results.length >= Number(bash[1])) {
    return res.end(
      OPEN + chunk({ content: `result: ${textOf(results.at(-1).content)}` }) + close('stop'),
    );
  }
  const call = { name: 'bash', arguments: JSON.stringify({ command: bash[2] }) };
  const tool_calls = [{ index: 0, id: `call_${++calls}`, type: 'function', function: call }];
  res.end(OPEN + chunk({ tool_calls }) + close('tool_calls'));
}

const server = http.createServer((req, res) => {
  const parts = [];
  req.on('data', (part) => parts.push(part));
  req.on('end', () => {
    if (req.method === 'GET') {
      res.setHeader('content-type', 'application/json');
      return res.end('{"object":"list","data":[{"id":"scripted","object":"model"}]}');
    }
    res.writeHead(200, { 'content-type': 'text/event-stream' });
    answer(JSON.parse(Buffer.concat(parts)).messages, res);
  });
});
server.keepAliveTimeout = 120_000;
server.listen({ port: Number(process.argv[2]), host: '127.0.0.1', backlog: 4096 }, () =>
  console.log(server.address().port),
);
