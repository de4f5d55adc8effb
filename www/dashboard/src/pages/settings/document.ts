// Parts of the settings document, addressed by paths such as `options.model`.
import { isObject } from '@/lib/parse';

export type Tree = Record<string, unknown>;

export const valueAt = (tree: unknown, path: string) =>
  path.split('.').reduce((part, name) => (isObject(part) ? part[name] : undefined), tree);

/** A copy with one value replaced. `undefined` removes it. */
export function withValue(tree: unknown, path: string, value: unknown): Tree {
  const [name = '', ...rest] = path.split('.');
  const copy = isObject(tree) ? { ...tree } : {};
  copy[name] = rest.length ? withValue(copy[name], rest.join('.'), value) : value;
  if (copy[name] === undefined) delete copy[name];
  return copy;
}

/** The paths of all values that are not objects, in any of the trees. */
export function pathsOf(...trees: unknown[]): string[] {
  const objects = trees.filter(isObject);
  return [...new Set(objects.flatMap(Object.keys))].flatMap((name) => {
    const parts = objects.map((object) => object[name]);
    return parts.some(isObject) ? pathsOf(...parts).map((path) => `${name}.${path}`) : [name];
  });
}

export const changedPaths = (before: Tree, after: Tree) =>
  pathsOf(before, after).filter(
    (path) => JSON.stringify(valueAt(before, path)) !== JSON.stringify(valueAt(after, path)),
  );

/** `theirs`, with each change that led from `base` to `mine`. */
export const rebase = (base: Tree, mine: Tree, theirs: Tree) =>
  changedPaths(base, mine).reduce(
    (tree, path) => withValue(tree, path, valueAt(mine, path)),
    theirs,
  );
