export interface Page<T> {
  data: T[];
  has_more: boolean;
  first_id: string | null;
  last_id: string | null;
  next_page: string | null;
  prev_page: string | null;
}

/** Await it for one page, or iterate over it for the items of that page and all that follow. */
export interface PagePromise<T> extends Promise<Page<T>>, AsyncIterable<T> {
  all(): Promise<T[]>;
}

/** `read` gets a page by its cursor, or the first one by none. */
export function paginate<T>(
  read: (cursor?: string) => Promise<Page<T>>,
  direction: 'next_page' | 'prev_page',
): PagePromise<T> {
  const first = read();

  async function* items() {
    for (let page = await first; ;) {
      yield* page.data;
      const cursor = page[direction];
      if (!cursor) return;
      page = await read(cursor);
    }
  }

  async function all() {
    const found: T[] = [];
    for await (const item of items()) found.push(item);
    return found;
  }

  return Object.assign(first, { [Symbol.asyncIterator]: items, all });
}
