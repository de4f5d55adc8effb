/** Reads the data of server-sent events from bytes that may be cut anywhere. */
export class SseParser {
  readonly #decoder = new TextDecoder();
  #line = '';
  #data: string[] = [];
  #afterCarriageReturn = false;

  /** Returns the data of each event that these bytes complete. */
  push(bytes: Uint8Array): string[] {
    const text = this.#decoder.decode(bytes, { stream: true });
    if (!text) return [];
    const skip = this.#afterCarriageReturn && text.startsWith('\n') ? 1 : 0;
    const pieces = text.slice(skip).split(/\r\n|\r|\n/);
    const unfinished = pieces.pop() ?? '';
    const events: string[] = [];

    this.#afterCarriageReturn = text.endsWith('\r');
    for (const piece of pieces) {
      this.#readLine(this.#line + piece, events);
      this.#line = '';
    }
    this.#line += unfinished;
    return events;
  }

  /** A frame's `event` and `id` are in its data too, so those fields are passed over. */
  #readLine(line: string, events: string[]): void {
    if (line === 'data' || line.startsWith('data:')) {
      this.#data.push(line.slice(line.startsWith('data: ') ? 6 : 5));
    } else if (!line && this.#data.length) {
      events.push(this.#data.join('\n'));
      this.#data = [];
    }
  }
}
