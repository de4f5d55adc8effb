// Replies that are bytes, which are handed on as they come.
import type { Exchange } from './exchange.js';
import type { HeaderMap, RequestOptions } from './transport.js';
import type { OnProgress } from './upload.js';

export interface DownloadOptions extends RequestOptions {
  /** Only these bytes. As in `slice`, `end` is the first that is left out. */
  range?: { start?: number | undefined; end?: number | undefined } | undefined;
  onProgress?: OnProgress | undefined;
}

export function rangeHeader(range: DownloadOptions['range']): HeaderMap {
  if (!range) return {};
  const { start = 0, end } = range;
  if (start < 0 || (end !== undefined && end <= start))
    throw new RangeError('A range must start at 0 or later, and end after its start.');
  return { range: `bytes=${start}-${end === undefined ? '' : end - 1}` };
}

/** The response, with a body that fails after `silenceMs` without a byte and ends the exchange. */
export function guardBody(
  response: Response,
  exchange: Exchange,
  silenceMs: number,
  onProgress: OnProgress | undefined,
): Response {
  const reader = response.body?.getReader();
  const total = Number(response.headers.get('content-length')) || undefined;
  let bytes = 0;

  async function pull(controller: ReadableStreamDefaultController<Uint8Array>) {
    try {
      const chunk = reader && (await exchange.wait(reader.read(), silenceMs)).value;
      if (!chunk) {
        exchange.release();
        return controller.close();
      }
      controller.enqueue(chunk);
      bytes += chunk.length;
      onProgress?.(bytes, total);
    } catch (error) {
      exchange.abort();
      throw error;
    }
  }

  const body = new ReadableStream({ pull, cancel: exchange.abort }, { highWaterMark: 0 });
  return new Response(body, response);
}
