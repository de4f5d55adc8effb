// Files that wait to go with a message or a new session. The session takes its own copies, so
// what was uploaded for it is then deleted; if it is never sent, it expires.
import type { ContentBlock, FileMetadata, Session } from 'managed-agents/sdk';
import type { ReactNode } from 'react';
import { client } from '@/api/client';
import { uploadFile } from '@/api/files';
import { FileChip, Mounted } from '@/content/file-chip';
import { createStore } from '@/lib/store';
import { DropZone } from '@/ui/drop-zone';
import './files.css';

export const STAGED_LIFE_S = 86_400;

interface Attachment {
  key: number;
  owner: string;
  /** May have folders in it. */
  name: string;
  /** Once it is on the server. */
  id?: string;
  /** It was on the server before, and stays there. */
  isKept?: boolean;
}

export type Ready = Attachment & { id: string };

/** Outside any component, so that they outlast a look at another page. */
const waiting = createStore<Attachment[]>([]);
let lastKey = 0;

export const discard = (id: string) => void client.files.delete(id).catch(() => {});

function remove(gone: Attachment[]) {
  waiting.set(waiting.get().filter((one) => !gone.some(({ key }) => key === one.key)));
  for (const { id, isKept } of gone) if (id && !isKept) discard(id);
}

async function upload(owner: string, file: File) {
  const added = { key: ++lastKey, owner, name: file.name };
  waiting.set([...waiting.get(), added]);
  const id = (await uploadFile(file, STAGED_LIFE_S))?.id;
  if (id) waiting.set(waiting.get().map((one) => (one === added ? { ...added, id } : one)));
  else remove([added]);
}

const add = (owner: string, files: File[]) => files.forEach((file) => void upload(owner, file));

export function useAttachments(owner: string) {
  const all = waiting.useValue().filter((one) => one.owner === owner);
  const ready = all.filter((one): one is Ready => Boolean(one.id));
  return {
    all,
    ready,
    isUploading: ready.length < all.length,
    add: (files: File[]) => add(owner, files),
    choose: ({ id, filename }: FileMetadata) =>
      waiting.set([...waiting.get(), { key: ++lastKey, owner, name: filename, id, isKept: true }]),
    remove,
  };
}

export type Attachments = ReturnType<typeof useAttachments>;

export const contentOf = (text: string, files: Ready[]): ContentBlock[] => [
  ...files.map(({ id }) => ({ type: 'document', source: { type: 'file', file_id: id } }) as const),
  ...(text.trim() ? [{ type: 'text', text } as const] : []),
];

export function AttachmentList({ attachments: { all } }: { attachments: Attachments }) {
  if (!all.length) return null;
  return (
    <ul className="attachments" aria-label="Attachments">
      {all.map((one) => (
        <li key={one.key}>
          <FileChip
            name={one.name}
            id={one.id}
            busy={!one.id}
            onRemove={one.id ? () => remove([one]) : undefined}
          />
        </li>
      ))}
    </ul>
  );
}

/** Around a transcript: it takes files for the next message, and knows those of earlier ones. */
export function AttachmentArea({ session, children }: { session: Session; children: ReactNode }) {
  return (
    <DropZone
      className="files-area"
      label="Drop to attach"
      disabled={session.status === 'terminated'}
      onFiles={(files) => add(session.id, files)}
    >
      <Mounted value={session.resources}>{children}</Mounted>
    </DropZone>
  );
}
