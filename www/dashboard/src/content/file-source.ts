// A file on the server, wherever it is kept, and how to save it.
import type { DownloadOptions } from 'managed-agents/sdk';
import { messageOf } from '@/api/errors';
import { toast } from '@/ui/toast';
import { track } from '@/ui/transfers';

export interface FileSource {
  /** May have folders in it. */
  name: string;
  size?: number;
  read: (options: DownloadOptions) => Promise<Response>;
}

declare global {
  interface Window {
    showSaveFilePicker?: (options: { suggestedName: string }) => Promise<FileSystemFileHandle>;
  }
}

/** A larger file goes straight to the disk, if the browser lets a page write there. */
const MOST_GATHERED_BYTES = 64 << 20;
const LINK_LIFE_MS = 60_000;

async function gather({ read }: FileSource, name: string) {
  const blob = await track('Downloading', name, async (options) => (await read(options)).blob());
  if (!blob) return;
  // Under its own type, a page of the agent's that was opened from here would have our origin.
  const href = URL.createObjectURL(blob.slice(0, blob.size, 'application/octet-stream'));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS);
}

async function pour({ read }: FileSource, file: FileSystemFileHandle) {
  await track('Downloading', file.name, async (options) => {
    const { body } = await read(options);
    await body?.pipeTo(await file.createWritable());
    toast(`Saved ${file.name}`);
  });
}

/** Call it from a click. A link would not do, since it cannot carry the proof of a sign-in. */
export function saveFile(source: FileSource) {
  const name = source.name.slice(source.name.lastIndexOf('/') + 1);
  const isLarge = (source.size ?? 0) > MOST_GATHERED_BYTES;
  const chosen = isLarge ? window.showSaveFilePicker?.({ suggestedName: name }) : undefined;
  const saved = chosen?.then((file) => pour(source, file)) ?? gather(source, name);
  saved.catch((error: Error) => {
    if (error.name !== 'AbortError') toast(`${name}: ${messageOf(error)}`, 'danger');
  });
}
