// Holds every exchange to the OpenAPI document, more strictly than it reads: a reply may have no
// member that the document lacks.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import { buildDirectory } from './paths.mjs';

const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/;

let document, ajv, operations;

/** The document that the server serves, as the build prints it. */
export function openApiDocument() {
  return (document ??= JSON.parse(execFileSync(path.join(buildDirectory, 'print-openapi'))));
}

/** Each has `method` in upper case, `path` and the members of an OpenAPI operation. */
export function operationsOf({ paths }) {
  return Object.entries(paths).flatMap(([template, item]) =>
    Object.entries(item).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path: template,
    })),
  );
}

function prepared(schema, isStrict) {
  return JSON.parse(JSON.stringify(schema), (key, value) => {
    if (key === '$ref') return `api${value}`;
    if (key === 'discriminator') return { propertyName: value.propertyName };
    const closes = isStrict && Array.isArray(value?.required);
    return closes ? { ...value, additionalProperties: false } : value;
  });
}

function findOperation(method, pathname) {
  operations ??= operationsOf(openApiDocument()).map((operation) => ({
    ...operation,
    pattern: new RegExp(`^${operation.path.replace(/\{\w+\}/g, '[^/]+')}$`),
  }));
  return operations.find((one) => one.method === method && one.pattern.test(pathname));
}

const validators = new Map();

/** A schema is compiled when it is first needed. */
function check(schema, value, what, isStrict = true) {
  if (!schema) return [`${what} is not in the OpenAPI document: see the route's row`];
  ajv ??= new Ajv({
    strict: false,
    discriminator: true,
    inlineRefs: false,
    validateSchema: false,
    code: { optimize: false },
    formats: { 'date-time': TIME },
  }).addSchema(
    { components: prepared({ schemas: openApiDocument().components.schemas }, true) },
    'api',
  );
  if (!validators.has(schema)) validators.set(schema, ajv.compile(prepared(schema, isStrict)));
  const validate = validators.get(schema);
  if (validate(value)) return [];
  const faults = validate.errors
    .slice(0, 3)
    .map((fault) => `${fault.instancePath} ${fault.message} ${JSON.stringify(fault.params)}`);
  const shown = JSON.stringify(value).slice(0, 600);
  return [`${what} differs from conf/openapi: ${faults.join('; ')}: ${shown}`];
}

/** These return what is wrong, as a list of sentences. */
export function contractOf(method, pathname) {
  const route = `${method} ${pathname}`;
  const operation = findOperation(method, pathname);
  const schemaOf = (status, type) => operation?.responses[status]?.content[type]?.schema;
  return {
    /** For a request that succeeded. A route that validates succeeds with any. */
    request(text) {
      const schema = operation?.requestBody?.content['application/json'].schema;
      if (!schema || !text?.length || pathname.endsWith('/validate')) return [];
      const body = JSON.parse(new TextDecoder().decode(Buffer.from(text)));
      return check(schema, body, `the body of ${route} (spellings.yaml)`, false);
    },
    reply(status, type, body) {
      const schema =
        status < 400 ? schemaOf(status, type) : openApiDocument().components.schemas.Error;
      return check(schema, body, `the ${status} reply to ${route}`);
    },
    frame: (event) => check(schemaOf(200, 'text/event-stream'), event, `a frame of ${route}`),
  };
}
