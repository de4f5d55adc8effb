import type { FileMetadata } from 'managed-agents/sdk';
import type { FileSource } from '@/content/file-source';
import { formatBytes } from '@/lib/format';
import { toast } from '@/ui/toast';
import { track } from '@/ui/transfers';
import { client } from './client';
import { messageOf } from './errors';

const MOST_BYTES = 500 << 20;

/** A browser has few connections to a server, and the page needs the others. */
let lastUpload: Promise<unknown> = Promise.resolve();

export const sourceOf = (file: FileMetadata): FileSource & { size: number } => ({
  name: file.filename,
  size: file.size_bytes,
  read: (options) => client.files.download(file.id, options),
});

/** Waits its turn, and shows its progress. Undefined if it was cancelled, or a toast says why. */
export async function uploadFile(file: File, expires_in_seconds?: number) {
  try {
    if (file.size > MOST_BYTES)
      throw new Error(`A file may be at most ${formatBytes(MOST_BYTES)}.`);
    return await track('Uploading', file.name, (options) => {
      const upload = () => client.files.upload({ file, expires_in_seconds }, options);
      const done = lastUpload.then(upload, upload);
      lastUpload = done;
      return done;
    });
  } catch (error) {
    toast(`${file.name}: ${messageOf(error)}`, 'danger');
    return undefined;
  }
}
