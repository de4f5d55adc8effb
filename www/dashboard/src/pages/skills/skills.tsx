import { Puzzle } from 'lucide-react';
import type { Skill } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { useAction, usePaged } from '@/api/queries';
import { Badge } from '@/ui/badge';
import { CreateButton } from '@/ui/create-button';
import { DropZone } from '@/ui/drop-zone';
import { Page } from '@/ui/page';
import { Empty } from '@/ui/states';
import { PagedTable, type Column } from '@/ui/table';
import { Time } from '@/ui/time';
import { SKILL_TOPICS } from './queries';
import { UploadDialog, useUpload } from './upload';

const COLUMNS: Column<Skill>[] = [
  {
    header: 'Name',
    width: 240,
    cell: ({ display_name, disabled_at }) => (
      <>
        {display_name} {disabled_at && <Badge tone="warning">Disabled</Badge>}
      </>
    ),
  },
  { header: 'Description', wideOnly: true, cell: ({ description }) => description },
  {
    header: 'Updated',
    width: 96,
    align: 'end',
    cell: ({ updated_at }) => <Time value={updated_at} />,
  },
];

export default function Skills() {
  const upload = useAction(useUpload());
  const skills = usePaged({
    key: ['skills', 'list'],
    on: SKILL_TOPICS,
    fetch: (paging) => client.skills.list(paging),
  });

  return (
    <Page
      title="Skills"
      layout="flush"
      actions={<CreateButton dialog={UploadDialog}>Upload a skill</CreateButton>}
    >
      <DropZone label="Drop a skill’s folder or zip" className="skill-list" onFiles={upload.mutate}>
        <PagedTable
          label="Skills"
          query={skills}
          columns={COLUMNS}
          href={({ id }) => `/skills/${id}`}
          empty={
            <Empty icon={Puzzle} title="No skills yet">
              A skill is a folder with a SKILL.md, and any scripts that go with it. An agent reads
              it when a task calls for it.
            </Empty>
          }
        />
      </DropZone>
    </Page>
  );
}
