type Scalar = string | number | boolean;
export type Query = Readonly<Record<string, Scalar | readonly Scalar[] | null | undefined>>;

/** An id that is empty, a dot or has a slash would lead to some other route, however escaped. */
function segment(name: string, id: string | undefined): string {
  if (!id || /^\.\.?$|\//.test(id)) throw new TypeError(`${name} cannot be ${JSON.stringify(id)}.`);
  return encodeURIComponent(id);
}

/** Puts `ids` in place of the {segments} of `template`, in order, and adds the query. */
export function buildPath(template: string, ids: readonly string[] = [], query: Query = {}) {
  let next = 0;
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => segment(name, ids[next++]));
  const search = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) search.append(name, String(value));
  }
  const text = search.toString();
  return text ? `${path}${path.includes('?') ? '&' : '?'}${text}` : path;
}
