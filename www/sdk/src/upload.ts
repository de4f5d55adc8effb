// Sends a multipart form, whose files are read as they go out.
import type { RequestOptions } from './transport.js';

/** `total` is undefined if it is not known. */
export type OnProgress = (bytes: number, total: number | undefined) => void;

export interface UploadOptions extends RequestOptions {
  /** In a browser this needs XMLHttpRequest, so the client's `fetch` is not used for the call. */
  onProgress?: OnProgress | undefined;
}

interface Init {
  method: string;
  headers: Headers;
  signal: AbortSignal;
}

const SLOWEST_BYTES_A_MS = 100;

const sizeOf = (form: FormData) =>
  [...form.values()].reduce((sum, part) => sum + (typeof part === 'string' ? 0 : part.size), 0);

/** What a slow line needs for the form, on top of the time that the server has to answer. */
export const uploadAllowanceMs = (form: FormData) => Math.ceil(sizeOf(form) / SLOWEST_BYTES_A_MS);

/** A browser's fetch tells nothing of what it has sent. */
function sendByXhr(url: string, init: Init, form: FormData, sent: (bytes: number) => void) {
  return new Promise<Response>((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.open(init.method, url);
    for (const [name, value] of init.headers) xhr.setRequestHeader(name, value);
    xhr.upload.onprogress = ({ loaded }) => sent(loaded);
    xhr.onerror = xhr.onabort = () => reject(new Error('The upload was cut short.'));
    xhr.onload = () => {
      const headers = { 'content-type': xhr.getResponseHeader('content-type') ?? '' };
      resolve(new Response(xhr.responseText || null, { status: xhr.status, headers }));
    };
    init.signal.addEventListener('abort', () => xhr.abort());
    xhr.send(form);
  });
}

export function sendForm(
  send: typeof fetch,
  url: string,
  init: Init,
  form: FormData,
  onProgress: OnProgress | undefined,
): Promise<Response> {
  const total = sizeOf(form);
  const sent = (bytes: number) => onProgress?.(Math.min(bytes, total), total);
  // To be able to follow a redirect, Node would keep a copy of the whole body.
  const once = { ...init, redirect: 'error', window: null } as const;
  if (!onProgress) return send(url, { ...once, body: form });
  if (typeof XMLHttpRequest !== 'undefined') return sendByXhr(url, init, form, sent);

  const encoded = new Response(form);
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      controller.enqueue(chunk);
      sent((bytes += chunk.length));
    },
  });
  init.headers.set('content-type', encoded.headers.get('content-type') ?? '');
  const streamed = { ...once, body: encoded.body?.pipeThrough(counter) ?? null, duplex: 'half' };
  return send(url, streamed);
}
