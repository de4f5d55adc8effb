// A session's Files tab.
import { Plus, Unlink } from 'lucide-react';
import type { FileMetadata, Schemas, Session } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { uploadFile } from '@/api/files';
import { useAction, useLive, usePaged } from '@/api/queries';
import { revealInvisible } from '@/content/text';
import { confirm } from '@/ui/confirm';
import { DropZone, PickButton } from '@/ui/drop-zone';
import { Card, Section } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { PagedTable, Table } from '@/ui/table';
import { SessionStores } from '../memory/session-stores';
import { discard, STAGED_LIFE_S } from './attachments';
import { columnsOf, deletionOf, FileMenu, LinkedFile } from './table';
import './files.css';

type Mount = Schemas['FileResource'];

const IDS_A_REQUEST = 100;
const UPLOADS = '/mnt/session/uploads';
const FOLDERS = new RegExp(`^${UPLOADS}/(attachments/file_\\w+/)?`);
const OUTPUT_COLUMNS = columnsOf('Changed');

const hrefIn = (session: Session) => (file: FileMetadata) =>
  `/sessions/${session.id}/files?file=${file.id}`;

function Outputs({ session }: { session: Session }) {
  const query = usePaged({
    key: ['files', 'outputs', session.id],
    on: ['file', `session:${session.id}`],
    fetch: (paging) => client.files.list({ ...paging, scope_id: session.id }),
  });
  return (
    <Section title="Outputs" description="What the agent has written to /mnt/session/outputs.">
      <Card>
        <PagedTable
          label="Outputs"
          query={query}
          columns={OUTPUT_COLUMNS}
          href={hrefIn(session)}
          actions={(file) => (
            <FileMenu file={file} more={deletionOf(file, 'The agent’s sandbox keeps its copy.')} />
          )}
          empty={<p className="files-none muted">None yet. They appear when a turn ends.</p>}
        />
      </Card>
    </Section>
  );
}

async function describe(mounts: Mount[]) {
  const files: FileMetadata[] = [];
  for (let at = 0; at < mounts.length; at += IDS_A_REQUEST) {
    const ids = mounts.slice(at, at + IDS_A_REQUEST).map((mount) => mount.file_id);
    files.push(...(await client.files.list({ ids })).data);
  }
  return files;
}

function MountTable({ session, isOpen }: { session: Session; isOpen: boolean }) {
  const mounts = session.resources.filter((resource) => resource.type === 'file');
  const mountOf = (file: FileMetadata) => mounts.find((mount) => mount.file_id === file.id);
  const pathOf = (file: FileMetadata) =>
    revealInvisible(mountOf(file)?.mount_path.replace(FOLDERS, '') ?? file.filename);
  const query = useLive({
    key: ['files', 'mounted', ...mounts.map(({ id }) => id)],
    on: [],
    keepPrevious: true,
    fetch: () => describe(mounts),
  });
  const remove = (file: FileMetadata) =>
    confirm({
      title: `Remove “${file.filename}”?`,
      description: 'The agent can no longer read it, and the session’s copy is deleted.',
      submit: 'Remove',
      onSubmit: () => client.sessions.resources.delete(session.id, mountOf(file)?.id ?? ''),
    });

  return (
    <Loaded query={query}>
      {(files) => (
        <Table
          label="Mounted files"
          rows={files}
          columns={columnsOf('Added', pathOf)}
          href={hrefIn(session)}
          actions={(file) => (
            <FileMenu
              file={file}
              more={
                isOpen && { label: 'Remove', icon: Unlink, danger: true, run: () => remove(file) }
              }
            />
          )}
          empty={<p className="files-none muted">None.</p>}
        />
      )}
    </Loaded>
  );
}

export default function SessionFiles({ session }: { session: Session }) {
  const isOpen = session.status !== 'terminated';
  const mount = useAction(async (file: File) => {
    const upload = await uploadFile(file, STAGED_LIFE_S);
    if (!upload) return;
    await client.sessions.resources
      .add(session.id, { type: 'file', file_id: upload.id, mount_path: file.name })
      .finally(() => discard(upload.id));
  });
  const add = (files: File[]) => files.forEach((file) => mount.mutate(file));

  return (
    <>
      <DropZone className="files-area" label="Drop to mount" disabled={!isOpen} onFiles={add}>
        <div className="page-body" data-layout="wide">
          <Outputs session={session} />
          <Section
            title="Mounted files"
            description={`What the agent can read in ${UPLOADS}.`}
            actions={
              isOpen && (
                <PickButton size="small" icon={Plus} onFiles={add}>
                  Add files
                </PickButton>
              )
            }
          >
            <Card>
              <MountTable session={session} isOpen={isOpen} />
            </Card>
          </Section>
          <SessionStores session={session} />
        </div>
      </DropZone>
      <LinkedFile />
    </>
  );
}
