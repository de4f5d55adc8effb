// Checks replies and events against JSON Schemas derived from the official SDK's own types.
import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { buildDirectory, sourceRoot } from './paths.mjs';

const SDK = path.join(sourceRoot, 'node_modules/@anthropic-ai/sdk');
const { version } = JSON.parse(fs.readFileSync(`${SDK}/package.json`));
const CACHE = path.join(buildDirectory, `sdk-${version}-schemas.json`);

const AGENT = 'BetaManagedAgentsAgent';
const SESSION = 'BetaManagedAgentsSession';
const EVENT = 'BetaManagedAgentsSessionEvent';
const THREAD = 'BetaManagedAgentsSessionThread';

/** Method and path, with * for an id, and the type of the reply; [type] is a page of them. */
const REPLIES = {
  'POST /v1/agents': AGENT,
  'GET /v1/agents': [AGENT],
  'GET /v1/agents/*': AGENT,
  'POST /v1/agents/*': AGENT,
  'POST /v1/agents/*/archive': AGENT,
  'GET /v1/agents/*/versions': [AGENT],
  'POST /v1/environments': 'BetaEnvironment',
  'GET /v1/environments': ['BetaEnvironment'],
  'GET /v1/environments/*': 'BetaEnvironment',
  'POST /v1/environments/*': 'BetaEnvironment',
  'POST /v1/environments/*/archive': 'BetaEnvironment',
  'DELETE /v1/environments/*': 'BetaEnvironmentDeleteResponse',
  'POST /v1/files': 'BetaFileMetadata',
  'GET /v1/files': ['BetaFileMetadata'],
  'GET /v1/files/*': 'BetaFileMetadata',
  'DELETE /v1/files/*': 'BetaDeletedFile',
  'POST /v1/sessions/*/resources': 'BetaManagedAgentsFileResource',
  'GET /v1/sessions/*/resources': ['BetaManagedAgentsSessionResource'],
  'GET /v1/sessions/*/resources/*': 'BetaManagedAgentsSessionResource',
  'DELETE /v1/sessions/*/resources/*': 'BetaManagedAgentsDeleteSessionResource',
  'POST /v1/memory_stores': 'BetaManagedAgentsMemoryStore',
  'GET /v1/memory_stores': ['BetaManagedAgentsMemoryStore'],
  'GET /v1/memory_stores/*': 'BetaManagedAgentsMemoryStore',
  'POST /v1/memory_stores/*': 'BetaManagedAgentsMemoryStore',
  'POST /v1/memory_stores/*/archive': 'BetaManagedAgentsMemoryStore',
  'DELETE /v1/memory_stores/*': 'BetaManagedAgentsDeletedMemoryStore',
  'POST /v1/memory_stores/*/memories': 'BetaManagedAgentsMemory',
  'GET /v1/memory_stores/*/memories': ['BetaManagedAgentsMemoryListItem'],
  'GET /v1/memory_stores/*/memories/*': 'BetaManagedAgentsMemory',
  'POST /v1/memory_stores/*/memories/*': 'BetaManagedAgentsMemory',
  'DELETE /v1/memory_stores/*/memories/*': 'BetaManagedAgentsDeletedMemory',
  'GET /v1/memory_stores/*/memory_versions': ['BetaManagedAgentsMemoryVersion'],
  'GET /v1/memory_stores/*/memory_versions/*': 'BetaManagedAgentsMemoryVersion',
  'POST /v1/memory_stores/*/memory_versions/*/redact': 'BetaManagedAgentsMemoryVersion',
  'POST /v1/skills': 'BetaSkill',
  'GET /v1/skills': ['BetaSkill'],
  'GET /v1/skills/*': 'BetaSkill',
  'DELETE /v1/skills/*': 'BetaDeletedSkill',
  'POST /v1/skills/*/versions': 'BetaSkillVersion',
  'GET /v1/skills/*/versions': ['BetaSkillVersion'],
  'GET /v1/skills/*/versions/*': 'BetaSkillVersion',
  'GET /v1/skills/*/versions/latest': 'BetaSkillVersion',
  'DELETE /v1/skills/*/versions/*': 'BetaDeletedSkillVersion',
  'GET /v1/models': ['BetaModelInfo'],
  'GET /v1/models/*': 'BetaModelInfo',
  'POST /v1/sessions': SESSION,
  'GET /v1/sessions': [SESSION],
  'GET /v1/sessions/*': SESSION,
  'POST /v1/sessions/*': SESSION,
  'POST /v1/sessions/*/archive': SESSION,
  'POST /v1/sessions/*/stop': SESSION,
  'DELETE /v1/sessions/*': 'BetaManagedAgentsDeletedSession',
  'POST /v1/sessions/*/events': 'BetaManagedAgentsSendSessionEvents',
  'GET /v1/sessions/*/events': [EVENT],
  'GET /v1/sessions/*/threads': [THREAD],
  'GET /v1/sessions/*/threads/*': THREAD,
  'GET /v1/sessions/*/threads/*/events': [EVENT],
};
const STREAMED = 'BetaManagedAgentsStreamSessionEvents';
const TYPES = [...new Set([...Object.values(REPLIES).flat(), STREAMED])];

/** The members that this server adds to official shapes. Any other is a mistake. */
const EXTENSIONS = new Set([
  'seq',
  'accepted',
  'deleted',
  'usage_unavailable',
  'replaces',
  'forked_from',
  'max_turns',
  'memory_count',
  'hosting_type',
  'sandbox_provider',
  'effective_sandbox_provider',
  'warnings',
  'sha256',
  'output_path',
]);
/** Those whose names are official elsewhere, by the type that has them. */
const OWN_MEMBERS = {
  skill: ['name', 'description', 'disabled_at'],
  skill_version: ['file_count', 'size_bytes'],
};
/** And those that it adds to the config of an environment, where they are set. */
const CONFIG_EXTENSIONS = [
  'sandbox_provider',
  'timeout',
  'resources',
  'image',
  'kubernetes',
  'snapshot',
];

export async function generateSchemas() {
  const cached = fs.existsSync(CACHE) && JSON.parse(fs.readFileSync(CACHE));
  if (cached && TYPES.every((type) => cached.definitions[type])) return;

  const { createGenerator } = await import('ts-json-schema-generator');
  const generator = createGenerator({
    path: `${SDK}/resources/beta/{{files,models}.d.ts,{agents,environments,memory-stores,sessions,skills}/**/*.d.ts}`,
    skipTypeCheck: true,
    jsDoc: 'none',
  });
  const definitions = Object.assign(
    {},
    ...TYPES.map((type) => generator.createSchema(type).definitions),
  );
  fs.writeFileSync(CACHE, JSON.stringify({ definitions }));
}

let ajv;

function withoutExtensions(value) {
  const entries = Object.entries(value).filter(([key]) => !EXTENSIONS.has(key));
  const copy = Object.fromEntries(entries);
  if (copy.type === 'user.tool_confirmation') delete copy.input;
  if (copy.type === 'span.model_request_start') delete copy.model;
  for (const key of OWN_MEMBERS[copy.type] ?? []) delete copy[key];
  if (copy.type === 'environment') {
    copy.config = { ...copy.config };
    for (const key of CONFIG_EXTENSIONS) delete copy.config[key];
  }
  if (copy.agent) copy.agent = withoutExtensions(copy.agent);
  return Array.isArray(copy.data) ? { ...copy, data: copy.data.map(withoutExtensions) } : copy;
}

/** Returns what is wrong with `value` as a `type`, as a list of sentences. */
export function problemsWith(type, value) {
  ajv ??= new Ajv({ strict: false, inlineRefs: false }).addSchema(
    JSON.parse(fs.readFileSync(CACHE)),
    'sdk',
  );
  const validate = ajv.getSchema(`sdk#/definitions/${type}`);
  if (validate(withoutExtensions(value))) return [];
  return [
    `not a ${type}: ${JSON.stringify(value).slice(0, 600)}: ${ajv.errorsText(validate.errors.slice(-4))}`,
  ];
}

export const problemsWithEvent = (event) => problemsWith(STREAMED, event);

export function problemsWithReply(method, pathname, body) {
  const route = `${method} ${pathname.replace(/\/(?!memory_)[a-z]+_[^/]+|(?<=^\/v1\/models)\/.+/g, '/*')}`;
  const type = REPLIES[route];
  if (!Array.isArray(type)) return type ? problemsWith(type, body) : [];
  const paged = typeof body.next_page === 'string' || body.next_page === null;
  return [
    ...(paged ? [] : [`${route} lacks next_page`]),
    ...body.data.flatMap((item) => problemsWith(type[0], item)),
  ];
}
