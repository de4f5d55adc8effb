// An agent as its author writes it. The editors change single members and carry all others along,
// so a field that this dashboard has never heard of survives an edit.
import type { Agent } from 'managed-agents/sdk';

export type Members = Record<string, unknown>;
export type Definition = Members;

const SET_BY_SERVER = ['id', 'type', 'version', 'created_at', 'updated_at', 'archived_at'];

export const isMembers = (value: unknown): value is Members =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

// YAML that is being typed can hold anything anywhere, so the form reads it through these.
export const membersOf = (value: unknown): Members => (isMembers(value) ? value : {});
export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** A change to `undefined` removes the member. */
export function withMembers(value: unknown, changes: Members): Members {
  const entries = Object.entries({ ...membersOf(value), ...changes });
  return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
}

const isEmpty = (value: unknown) => [null, [], {}].some((empty) => isSame(value, empty));

/** The model in its long form, `{ id, ... }`. */
export const modelOf = ({ model }: Definition): Members =>
  isMembers(model) ? model : { id: model };

export function withModel(definition: Definition, changes: Members): Definition {
  const model = withMembers(modelOf(definition), changes);
  return { ...definition, model: isSame(Object.keys(model), ['id']) ? model.id : model };
}

/** Without what the server sets, or fills in when it is left out. */
export function definitionOf(agent: Agent): Definition {
  const entries = Object.entries(agent).filter(
    ([key, value]) =>
      !SET_BY_SERVER.includes(key) &&
      !isEmpty(value) &&
      !(key === 'execution_identity' && isSame(value, { type: 'service_account' })),
  );
  const definition = Object.fromEntries(entries);
  return withModel(
    definition,
    modelOf(definition).speed === 'standard' ? { speed: undefined } : {},
  );
}

const changedKeys = (before: Members, after: Members): string[] =>
  Object.keys({ ...before, ...after }).filter((key) => !isSame(before[key], after[key]));

const patchOf = (before: Members, after: Members): Members =>
  Object.fromEntries(changedKeys(before, after).map((key) => [key, after[key] ?? null]));

/** An update keeps what it does not name, so whatever was removed has to be set to null. */
export function updateFor(before: Definition, after: Definition): Members {
  const patch = patchOf(before, after);
  if ('metadata' in patch && isMembers(patch.metadata ?? {}))
    patch.metadata = patchOf(membersOf(before.metadata), membersOf(after.metadata));
  if (patch.model) patch.model = { effort: null, ...modelOf(after) };
  return patch;
}

/** `theirs`, with the members that `mine` changed from `base`. */
export function rebase(base: Definition, mine: Definition, theirs: Definition): Definition {
  const changes = changedKeys(base, mine).map((key) => [key, mine[key]] as const);
  return withMembers(theirs, Object.fromEntries(changes));
}

/** The members that both changed, each in its own way. */
export const clashes = (base: Definition, mine: Definition, theirs: Definition): string[] =>
  changedKeys(base, mine).filter(
    (key) => !isSame(base[key], theirs[key]) && !isSame(mine[key], theirs[key]),
  );
