import { File, FileX, X } from 'lucide-react';
import type { SessionResource } from 'managed-agents/sdk';
import { createContext, use } from 'react';
import { IconButton, Spinner } from '@/ui/button';
import { openDialog } from '@/ui/overlay';
import { FileDialog } from './file-dialog';
import { revealInvisible } from './text';
import './file-chip.css';

interface FileChipProps {
  name: string;
  /** Without one, there is nothing to open. */
  id?: string;
  busy?: boolean;
  onRemove?: () => void;
}

export function FileChip({ name, id, busy, onRemove }: FileChipProps) {
  const open = id && (() => openDialog((close) => <FileDialog id={id} onClose={close} />));
  const Icon = busy ? Spinner : id ? File : FileX;
  return (
    <span className="file-chip" aria-busy={busy}>
      <button type="button" className="row" disabled={!open} onClick={open || undefined}>
        <Icon aria-hidden />
        <span className="truncate">{revealInvisible(name)}</span>
      </button>
      {onRemove && <IconButton label={`Remove ${name}`} icon={X} size="small" onClick={onRemove} />}
    </span>
  );
}

/** Of the session whose messages are shown. */
export const Mounted = createContext<readonly SessionResource[]>([]);

/** A file that a message names. The upload may be gone, so this shows the session's own copy. */
export function AttachedFile({ id }: { id: string }) {
  const folder = `/mnt/session/uploads/attachments/${id}/`;
  const copy = use(Mounted)
    .filter((resource) => resource.type === 'file')
    .find(({ mount_path }) => mount_path.startsWith(folder));
  return <FileChip id={copy?.file_id} name={copy?.mount_path.slice(folder.length) ?? id} />;
}
