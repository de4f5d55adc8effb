// As much of an OpenAPI document as the reference shows.
import type { OpenApiDocument } from 'managed-agents/sdk';

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  oneOf?: Schema[];
  anyOf?: Schema[];
}

interface Parameter {
  $ref?: string;
  name: string;
  in: string;
  description?: string;
  required?: boolean;
  schema: Schema;
}

interface Body {
  $ref?: string;
  content?: Record<string, { schema: Schema }>;
}

export interface Operation {
  method: string;
  path: string;
  operationId: string;
  tags: string[];
  summary: string;
  parameters?: Parameter[];
  requestBody?: Body;
  responses: Record<string, Body>;
}

export const operationsOf = ({ paths }: OpenApiDocument) =>
  Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(
      ([method, operation]) => ({ ...operation, method: method.toUpperCase(), path }) as Operation,
    ),
  );

/** Follows `#/components/KIND/NAME`. What is written beside a reference wins. */
export function resolve<T extends { $ref?: string }>(document: OpenApiDocument, node: T): T {
  const { $ref, ...beside } = node;
  if (!$ref) return node;
  const [, , kind = '', name = ''] = $ref.split('/');
  return resolve(document, { ...document.components[kind]?.[name], ...beside } as T);
}

const alternativesOf = (schema: Schema) => schema.oneOf ?? schema.anyOf;

/** Such as `string | null` or `Agent[]`. */
export function typeOf(schema: Schema): string {
  if (schema.$ref) return schema.$ref.split('/').at(-1) ?? '';
  const literals = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  const nameOf = (type: string) => {
    if (type !== 'array' || !schema.items) return type;
    const item = typeOf(schema.items);
    return item.includes(' | ') ? `(${item})[]` : `${item}[]`;
  };
  const names =
    literals?.map((literal) => JSON.stringify(literal)) ??
    alternativesOf(schema)?.map(typeOf) ??
    [schema.type ?? 'any'].flat().map(nameOf);
  return [...new Set(names)].join(' | ');
}

/** The objects that a value may be, or hold as items. */
export function shapesOf(document: OpenApiDocument, node: Schema): Schema[] {
  const schema = resolve(document, node);
  const inner = alternativesOf(schema) ?? (schema.items && [schema.items]);
  if (inner) return inner.flatMap((part) => shapesOf(document, part));
  return Object.keys(schema.properties ?? {}).length ? [schema] : [];
}

/** The least that a schema requires, with text to fill in. */
export function sampleOf(document: OpenApiDocument, node: Schema): unknown {
  const schema = resolve(document, node);
  const [alternative] = alternativesOf(schema) ?? [];
  const [type] = [schema.type].flat();
  if (alternative) return sampleOf(document, alternative);
  if (schema.enum || 'const' in schema) return schema.const ?? schema.enum?.[0];
  if (type === 'string') return '…';
  if (type === 'array') return schema.items ? [sampleOf(document, schema.items)] : [];
  if (type === 'boolean') return true;
  if (type === 'integer' || type === 'number') return 1;
  return Object.fromEntries(
    (schema.required ?? []).map((name) => [
      name,
      sampleOf(document, schema.properties?.[name] ?? {}),
    ]),
  );
}
