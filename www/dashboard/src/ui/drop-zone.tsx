// The ways to hand files in. One that comes from a folder has its path in that folder as its name.
import { Upload } from 'lucide-react';
import { useRef, useState, type ComponentProps, type DragEvent, type ReactNode } from 'react';
import { messageOf } from '@/api/errors';
import { Button } from './button';
import { toast } from './toast';
import './drop-zone.css';

type OnFiles = (files: File[]) => void;

const renamed = (file: File, name: string) => new File([file], name, { type: file.type });

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...done) => (entry as FileSystemFileEntry).file(...done));
    return [renamed(file, entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...done) => reader.readEntries(...done));
    if (!batch.length) return files;
    for (const child of batch) files.push(...(await filesIn(child)));
  }
}

/** The items can be read only while the event lasts, so nothing is awaited before that. */
async function dropped({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

interface DropZoneProps {
  /** Shown while files are held over it. */
  label: string;
  onFiles: OnFiles;
  disabled?: boolean;
  className?: string;
  children: ReactNode;
}

/** Takes files that are dropped on its children, or pasted in them. */
export function DropZone({ label, onFiles, disabled, className, children }: DropZoneProps) {
  const [depth, setDepth] = useState(0);
  const withFiles = (act?: (event: DragEvent) => void) => (event: DragEvent) => {
    if (disabled || !event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    act?.(event);
  };

  return (
    <div
      className={`drop-zone ${className ?? ''}`}
      onDragEnter={withFiles(() => setDepth((now) => now + 1))}
      onDragLeave={withFiles(() => setDepth((now) => now - 1))}
      onDragOver={withFiles()}
      onDrop={withFiles(({ dataTransfer }) => {
        setDepth(0);
        dropped(dataTransfer).then(onFiles, (error) => toast(messageOf(error), 'danger'));
      })}
      onPaste={(event) => {
        const { files, types } = event.clipboardData;
        // What is copied from a spreadsheet comes with a picture of itself.
        const isText = types.includes('text/plain') && types.includes('text/html');
        if (disabled || !files.length || isText) return;
        event.preventDefault();
        onFiles([...files]);
      }}
    >
      {children}
      {depth > 0 && (
        <div className="drop-zone-cover">
          <Upload aria-hidden />
          {label}
        </div>
      )}
    </div>
  );
}

type PickButtonProps = ComponentProps<typeof Button> & {
  onFiles: OnFiles;
  /** Picks a folder, and gives all that is in it. */
  folder?: boolean;
  accept?: string;
};

/** A button that opens the browser's file chooser. */
export function PickButton({ onFiles, folder, accept, ...button }: PickButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        multiple
        accept={accept}
        {...(folder && { webkitdirectory: '' })}
        onChange={({ target }) => {
          const files = [...(target.files ?? [])];
          target.value = '';
          onFiles(folder ? files.map((file) => renamed(file, file.webkitRelativePath)) : files);
        }}
      />
    </>
  );
}
