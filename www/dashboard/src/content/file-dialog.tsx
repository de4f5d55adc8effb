import { Download } from 'lucide-react';
import { lazy, Suspense } from 'react';
import { client } from '@/api/client';
import { sourceOf } from '@/api/files';
import { useLive } from '@/api/queries';
import { formatBytes } from '@/lib/format';
import { Button } from '@/ui/button';
import { Id } from '@/ui/copy';
import { Dialog } from '@/ui/dialog';
import { Loaded, Skeleton } from '@/ui/states';
import { saveFile } from './file-source';
import { revealInvisible } from './text';
import './file-dialog.css';

const FilePreview = lazy(async () => ({ default: (await import('./file-preview')).FilePreview }));

/** One of the API's files. An output is followed as the agent rewrites it. */
export function FileDialog({ id, onClose }: { id: string; onClose: () => void }) {
  const query = useLive({
    key: ['files', id],
    on: ['file', 'session'],
    fetch: () => client.files.get(id),
  });
  const file = query.data;

  return (
    <Dialog
      wide
      title={revealInvisible(file?.filename ?? 'File')}
      description={file && `${formatBytes(file.size_bytes)} · ${file.mime_type}`}
      onClose={onClose}
    >
      <div className="file-dialog-body" tabIndex={0}>
        <Loaded query={query}>
          {(shown) => (
            <Suspense fallback={<Skeleton />}>
              <FilePreview source={sourceOf(shown)} version={[shown.sha256]} />
            </Suspense>
          )}
        </Loaded>
      </div>
      <div className="row file-dialog-foot">
        <span className="wide-only">
          <Id value={id} />
        </span>
        <Button className="push" onClick={onClose}>
          Close
        </Button>
        {file && (
          <Button variant="primary" icon={Download} onClick={() => saveFile(sourceOf(file))}>
            Download
          </Button>
        )}
      </div>
    </Dialog>
  );
}
