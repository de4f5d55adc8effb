// What the tables of files share. A row's link opens its file in a dialog, by `?file=ID`.
import { Download, Trash2 } from 'lucide-react';
import type { FileMetadata } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { sourceOf } from '@/api/files';
import { FileDialog } from '@/content/file-dialog';
import { saveFile } from '@/content/file-source';
import { revealInvisible } from '@/content/text';
import { formatBytes } from '@/lib/format';
import { useSearchParam } from '@/lib/use-search-param';
import { Badge } from '@/ui/badge';
import { confirm } from '@/ui/confirm';
import { ActionMenu, type MenuAction } from '@/ui/menu';
import type { Column } from '@/ui/table';
import { Time } from '@/ui/time';

const nameOf = (file: FileMetadata) => revealInvisible(file.output_path ?? file.filename);

export const columnsOf = (when: string, name = nameOf): Column<FileMetadata>[] => [
  {
    header: 'Name',
    cell: (file) => (
      <span className="row">
        <span className="truncate">{name(file)}</span>
        {file.expires_at && <Badge>Temporary</Badge>}
      </span>
    ),
  },
  { header: 'Type', width: 180, wideOnly: true, cell: (file) => file.mime_type },
  { header: 'Size', width: 72, align: 'end', cell: (file) => formatBytes(file.size_bytes) },
  {
    header: when,
    width: 96,
    align: 'end',
    wideOnly: true,
    cell: (file) => <Time value={file.created_at} />,
  },
];

export const deletionOf = (file: FileMetadata, description: string): MenuAction => ({
  label: 'Delete',
  icon: Trash2,
  danger: true,
  run: () =>
    confirm({
      title: `Delete “${nameOf(file)}”?`,
      description,
      submit: 'Delete',
      onSubmit: () => client.files.delete(file.id),
    }),
});

export function FileMenu({ file, more }: { file: FileMetadata; more: MenuAction | false }) {
  const download = { label: 'Download', icon: Download, run: () => saveFile(sourceOf(file)) };
  return <ActionMenu label={`Actions for ${nameOf(file)}`} actions={[download, more]} />;
}

export function LinkedFile() {
  const [id, setId] = useSearchParam('file', '');
  return id && <FileDialog id={id} onClose={() => setId('')} />;
}
