import { Download, File, FileSymlink, Folder, FolderOpen } from 'lucide-react';
import type { DownloadOptions, Snapshot, SnapshotEntry } from 'managed-agents/sdk';
import { Fragment, useState } from 'react';
import { Link, useLocation, useSearchParams } from 'wouter';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { FilePreview } from '@/content/file-preview';
import { saveFile } from '@/content/file-source';
import { revealInvisible } from '@/content/text';
import { formatBytes } from '@/lib/format';
import { Button, IconButton } from '@/ui/button';
import { Card } from '@/ui/page';
import { Empty, Loaded, Notice } from '@/ui/states';
import { Table, type Column } from '@/ui/table';
import { Time } from '@/ui/time';

const ROWS_AT_A_TIME = 500;
const ICONS = { directory: Folder, file: File, link: FileSymlink };
const collator = new Intl.Collator(undefined, { numeric: true });

const foldersFirst = (a: SnapshotEntry, b: SnapshotEntry) =>
  Number(b.type === 'directory') - Number(a.type === 'directory') ||
  collator.compare(a.name, b.name);

function Name({ entry: { type, name, target, unreadable } }: { entry: SnapshotEntry }) {
  const Icon = ICONS[type];
  return (
    <span className="row">
      <Icon aria-label={type} className="muted" />
      <span className="truncate">{revealInvisible(name)}</span>
      {target && <span className="muted truncate">→ {revealInvisible(target)}</span>}
      {unreadable && <span className="muted">unreadable</span>}
    </span>
  );
}

const COLUMNS: Column<SnapshotEntry>[] = [
  { header: 'Name', cell: (entry) => <Name entry={entry} /> },
  {
    header: 'Size',
    cell: ({ type, size_bytes }) => type === 'file' && formatBytes(size_bytes),
    width: 90,
    align: 'end',
  },
  {
    header: 'Mode',
    cell: ({ mode }) => <span className="mono">{mode}</span>,
    width: 80,
    wideOnly: true,
  },
  {
    header: 'Since generation',
    cell: (entry) => entry.since_generation,
    width: 140,
    wideOnly: true,
  },
  {
    header: 'Modified',
    cell: ({ modified_at }) => modified_at && <Time value={modified_at} />,
    width: 130,
    wideOnly: true,
  },
];

const sourceOf = ({ session_id, id }: Snapshot, { path, size_bytes }: SnapshotEntry) => ({
  name: path,
  size: size_bytes,
  read: (options: DownloadOptions) => client.snapshots.download(session_id, id, path, options),
});

const canRead = (entry: SnapshotEntry) => entry.type === 'file' && !entry.unreadable;

function Opened({ snapshot, entry }: { snapshot: Snapshot; entry?: SnapshotEntry }) {
  if (!entry) return <Notice tone="warning">This generation has no such file.</Notice>;
  if (entry.target)
    return <Notice tone="neutral">A link to {revealInvisible(entry.target)}</Notice>;
  if (!canRead(entry)) return <Notice tone="warning">It could not be read.</Notice>;

  const source = sourceOf(snapshot, entry);
  return (
    <>
      <div className="row">
        <Button icon={Download} onClick={() => saveFile(source)}>
          Download
        </Button>
        <span className="muted">{formatBytes(entry.size_bytes)}</span>
      </div>
      <FilePreview source={source} version={[entry.path, entry.sha256]} />
    </>
  );
}

export function Browser({ snapshot }: { snapshot: Snapshot }) {
  const [location] = useLocation();
  const [params] = useSearchParams();
  const [rows, setRows] = useState(ROWS_AT_A_TIME);
  const directory = params.get('directory') ?? '';
  const file = params.get('file');
  const parts = directory ? directory.split('/') : [];
  const query = useLive({
    key: ['snapshot', snapshot.id, directory],
    on: [],
    fetch: async () =>
      (await client.snapshots.files(snapshot.session_id, snapshot.id, { directory }).all()).sort(
        foldersFirst,
      ),
  });

  const to = (place: Record<string, string>) => `${location}?${new URLSearchParams(place)}`;
  const hrefOf = ({ type, path, name }: SnapshotEntry) =>
    to(type === 'directory' ? { directory: path } : { directory, file: name });
  const downloadOf = (entry: SnapshotEntry) =>
    canRead(entry) && (
      <IconButton
        label={`Download ${entry.name}`}
        icon={Download}
        onClick={() => saveFile(sourceOf(snapshot, entry))}
      />
    );

  return (
    <>
      <nav className="workspace-path mono" aria-label="Path">
        <Link href={location}>/workspace</Link>
        {parts.map((part, i) => (
          <Fragment key={i}>
            /
            <Link href={to({ directory: parts.slice(0, i + 1).join('/') })}>
              {revealInvisible(part)}
            </Link>
          </Fragment>
        ))}
        {file && <strong>/{revealInvisible(file)}</strong>}
      </nav>
      <Loaded query={query}>
        {(entries) =>
          file ? (
            <Opened snapshot={snapshot} entry={entries.find(({ name }) => name === file)} />
          ) : (
            <>
              <Card>
                <Table
                  label="Files"
                  columns={COLUMNS}
                  rows={entries.slice(0, rows)}
                  rowKey={({ path }) => path}
                  href={hrefOf}
                  actions={downloadOf}
                  empty={<Empty icon={FolderOpen} title="This directory is empty" />}
                />
              </Card>
              {entries.length > rows && (
                <Button onClick={() => setRows(rows + ROWS_AT_A_TIME)}>Show more</Button>
              )}
            </>
          )
        }
      </Loaded>
    </>
  );
}
