import { Files as FilesIcon, Upload } from 'lucide-react';
import { client } from '@/api/client';
import { uploadFile } from '@/api/files';
import { refreshAll, usePaged } from '@/api/queries';
import { DropZone, PickButton } from '@/ui/drop-zone';
import { Page } from '@/ui/page';
import { Empty } from '@/ui/states';
import { PagedTable } from '@/ui/table';
import { columnsOf, deletionOf, FileMenu, LinkedFile } from './table';
import './files.css';

const COLUMNS = columnsOf('Uploaded');

const upload = (files: File[]) =>
  void Promise.all(files.map((file) => uploadFile(file))).then(refreshAll);

export default function Files() {
  const query = usePaged({
    key: ['files', 'uploads'],
    on: ['file'],
    fetch: (paging) => client.files.list(paging),
  });

  return (
    <Page
      title="Files"
      layout="fill"
      actions={
        <PickButton variant="primary" icon={Upload} onFiles={upload}>
          Upload
        </PickButton>
      }
    >
      <DropZone className="files-area" label="Drop to upload" onFiles={upload}>
        <div className="page-body" data-layout="flush">
          <PagedTable
            label="Files"
            query={query}
            columns={COLUMNS}
            href={({ id }) => `/files?file=${id}`}
            actions={(file) => (
              <FileMenu file={file} more={deletionOf(file, 'Sessions keep their own copies.')} />
            )}
            empty={
              <Empty icon={FilesIcon} title="No files">
                Drop files of up to 500 MiB here, and any session can be given them. What an agent
                writes is in its session.
              </Empty>
            }
          />
        </div>
      </DropZone>
      <LinkedFile />
    </Page>
  );
}
