/** Items in the order in which they first came. An item is replaced whole, so React can skip the others. */
export class KeyedList<T extends { id: string }> {
  readonly items: T[] = [];
  readonly #places = new Map<string, number>();

  get(id: string): T | undefined {
    return this.items[this.#places.get(id) ?? -1];
  }

  put(item: T): void {
    const place = this.#places.get(item.id) ?? this.items.length;
    this.#places.set(item.id, place);
    this.items[place] = item;
  }
}
