// Writes a 100 KB GGUF model for llama-server. It has learned nothing: it emits letters, the end
// of a turn or the start of a tool call at fixed odds. That is enough to make llama-server an
// independent implementation of both wire formats to test against.
import fs from 'node:fs';

const WIDTH = 32;
const [UINT32, INT32, FLOAT32, BOOL, STRING, ARRAY] = [4, 5, 6, 7, 8, 9];

const bytesOf = (Type, values) => Buffer.from(new Type(values).buffer);
const u32 = (...values) => bytesOf(Uint32Array, values);
const u64 = (...values) => bytesOf(BigUint64Array, values.map(BigInt));
const f32 = (...values) => bytesOf(Float32Array, values);
const string = (text) => Buffer.concat([u64(Buffer.byteLength(text)), Buffer.from(text)]);

function oddsOfByte(byte) {
  const character = String.fromCharCode(byte);
  if (/[a-z]/.test(character)) return 0;
  if (/["}\]]/.test(character)) return 1;
  return byte < 127 ? -20 : -99;
}

const TOKENS = [
  { text: '<unk>', type: 2, odds: -99 },
  { text: '<s>', type: 3, odds: -99 },
  { text: '<|im_end|>', type: 3, odds: 2 },
  { text: '<tool_call>', type: 4, odds: 1.5 },
  ...Array.from({ length: 256 }, (_, byte) => ({
    text: `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
    type: 6,
    odds: oddsOfByte(byte),
  })),
  { text: '\u2581', type: 1, odds: 0 },
];

const SETTINGS = {
  'general.architecture': [u32(STRING), string('llama')],
  'tokenizer.ggml.model': [u32(STRING), string('llama')],
  'tokenizer.ggml.tokens': [
    u32(ARRAY, STRING),
    u64(TOKENS.length),
    ...TOKENS.map(({ text }) => string(text)),
  ],
  'tokenizer.ggml.token_type': [
    u32(ARRAY, INT32),
    u64(TOKENS.length),
    u32(...TOKENS.map(({ type }) => type)),
  ],
  'tokenizer.ggml.add_space_prefix': [u32(BOOL), Buffer.of(0)],
  'llama.attention.layer_norm_rms_epsilon': [u32(FLOAT32), f32(1e-5)],
  'llama.attention.head_count': [u32(UINT32, 1)],
  'llama.context_length': [u32(UINT32, 131072)],
  'llama.embedding_length': [u32(UINT32, WIDTH)],
  'llama.feed_forward_length': [u32(UINT32, WIDTH)],
  'llama.block_count': [u32(UINT32, 1)],
};

/** Each number stands for a whole row of that value. */
const TENSORS = {
  token_embd: TOKENS.map(() => 1),
  output: TOKENS.map(({ odds }) => odds / WIDTH),
  output_norm: [1],
  'blk.0.attn_norm': [1],
  'blk.0.ffn_norm': [1],
  ...Object.fromEntries(
    ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map((name) => [
      `blk.0.${name}`,
      Array(WIDTH).fill(0),
    ]),
  ),
};

/** llama-server derives its grammar for tool calls from this. */
const CHAT_TEMPLATE = `{% if tools %}<|im_start|>system
<tools>{{ tools | tojson }}</tools><|im_end|>
{% endif %}{% for m in messages %}<|im_start|>{{ m.role }}
{{ m.content or '' }}{% for c in m.tool_calls or [] %}<tool_call>{"name": "{{ c.function.name }}", "arguments": {{ c.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}
`;

export function writeTinyModel(modelPath, templatePath) {
  const head = [
    Buffer.from('GGUF'),
    u32(3),
    u64(Object.keys(TENSORS).length, Object.keys(SETTINGS).length),
  ];
  const data = [];
  for (const [key, value] of Object.entries(SETTINGS)) head.push(string(key), ...value);
  for (const [name, rows] of Object.entries(TENSORS)) {
    head.push(
      string(`${name}.weight`),
      u32(2),
      u64(WIDTH, rows.length),
      u32(0),
      u64(data.length * WIDTH * 4),
    );
    data.push(...rows.map((value) => f32(...Array(WIDTH).fill(value))));
  }
  const padding = Buffer.alloc(-Buffer.concat(head).length & 31);
  fs.writeFileSync(modelPath, Buffer.concat([...head, padding, ...data]));
  fs.writeFileSync(templatePath, CHAT_TEMPLATE);
}
