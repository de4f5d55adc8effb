import type { SkillFile, SkillVersion } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { FilePreview } from '@/content/file-preview';
import { formatBytes } from '@/lib/format';
import { Badge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { Dialog } from '@/ui/dialog';
import { openDialog } from '@/ui/overlay';
import { Card, Section } from '@/ui/page';
import { PagedTable, type Column } from '@/ui/table';

const MOST_READ_BYTES = 1 << 20;

function preview({ skill_id, id }: SkillVersion, { path, size_bytes }: SkillFile) {
  openDialog((close) => (
    <Dialog wide title={path} onClose={close}>
      <FilePreview
        version={[id, path]}
        source={{
          name: path,
          size: size_bytes,
          read: ({ signal }) => client.skills.readFile(skill_id, id, path, { signal }),
        }}
      />
      <div className="form-actions">
        <Button onClick={close}>Close</Button>
      </div>
    </Dialog>
  ));
}

export function Files({ version, isLatest }: { version: SkillVersion; isLatest: boolean }) {
  const files = usePaged({
    key: ['skills', version.id, 'files'],
    on: [],
    fetch: (paging) => client.skills.files(version.skill_id, version.id, paging),
  });
  const columns: Column<SkillFile>[] = [
    {
      header: 'Path',
      cell: (file) =>
        file.size_bytes > MOST_READ_BYTES ? (
          <span className="mono">{file.path}</span>
        ) : (
          <button type="button" className="link mono" onClick={() => preview(version, file)}>
            {file.path}
          </button>
        ),
    },
    {
      header: 'Kind',
      width: 120,
      wideOnly: true,
      cell: ({ executable }) => executable && <Badge>Executable</Badge>,
    },
    { header: 'Size', width: 96, align: 'end', cell: ({ size_bytes }) => formatBytes(size_bytes) },
  ];

  return (
    <Section
      title="Files"
      description={isLatest ? 'Of the latest version.' : `Of an earlier version, ${version.id}.`}
    >
      <Card>
        <PagedTable label="Files" query={files} columns={columns} rowKey={({ path }) => path} />
      </Card>
    </Section>
  );
}
