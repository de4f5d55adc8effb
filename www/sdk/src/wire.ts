// Reads the types of a route from the OpenAPI document.
import type { components, paths } from './openapi.js';

export type Schemas = components['schemas'];
export type Method = 'get' | 'post' | 'put' | 'delete';

/** The paths that take the method. */
export type PathFor<M extends Method> = {
  [P in keyof paths]: paths[P][M] extends undefined ? never : P;
}[keyof paths];

type Operation<M extends Method, P extends keyof paths> = paths[P][M];
type Success<O> = O extends { responses: infer R } ? R[keyof R & (200 | 202)] : never;

export type BodyOf<M extends Method, P extends PathFor<M>> =
  Operation<M, P> extends { requestBody?: { content: { 'application/json': infer Body } } }
    ? Body
    : never;

/** A parameter that is undefined is left out. */
export type QueryOf<P extends keyof paths, M extends Method = 'get'> =
  Operation<M, P> extends { parameters: { query?: infer Query } }
    ? { [Name in keyof Query]: Query[Name] | undefined }
    : never;

export type ReplyOf<M extends Method, P extends PathFor<M>> =
  Success<Operation<M, P>> extends { content: infer Content }
    ? Content[keyof Content & ('application/json' | 'text/plain')]
    : never;

/** What the pages of a list hold. */
export type ItemOf<P extends PathFor<'get'>> =
  ReplyOf<'get', P> extends { data: (infer Item)[]; next_page: unknown } ? Item : never;
