import { Download, Trash2 } from 'lucide-react';
import type { Skill, SkillVersion } from 'managed-agents/sdk';
import { useLocation } from 'wouter';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { saveFile } from '@/content/file-source';
import { formatBytes, formatDateTime } from '@/lib/format';
import { Badge } from '@/ui/badge';
import { confirm } from '@/ui/confirm';
import { ActionMenu } from '@/ui/menu';
import { Card, Section } from '@/ui/page';
import { PagedTable, type Column } from '@/ui/table';
import { SKILL_TOPICS } from './queries';

const save = ({ skill_id, id, name, size_bytes }: SkillVersion) =>
  saveFile({
    name: `${name}.zip`,
    size: size_bytes,
    read: (options) => client.skills.download(skill_id, id, options),
  });

export function Versions({ skill }: { skill: Skill }) {
  const [, navigate] = useLocation();
  const versions = usePaged({
    key: ['skills', skill.id, 'versions'],
    on: SKILL_TOPICS,
    fetch: (paging) => client.skills.versions(skill.id, paging),
  });
  const columns: Column<SkillVersion>[] = [
    {
      header: 'Created',
      cell: ({ id, created_at }) => (
        <>
          {formatDateTime(created_at)}{' '}
          {id === skill.latest_version_id && <Badge tone="accent">Latest</Badge>}
        </>
      ),
    },
    { header: 'ID', wideOnly: true, cell: ({ id }) => <span className="mono">{id}</span> },
    {
      header: 'Size',
      width: 96,
      align: 'end',
      wideOnly: true,
      cell: ({ size_bytes }) => formatBytes(size_bytes),
    },
  ];
  const remove = ({ id }: SkillVersion) =>
    confirm({
      title: 'Delete this version?',
      description: 'Agents and sessions that have pinned it keep it. This cannot be undone.',
      submit: 'Delete',
      async onSubmit() {
        navigate(`/skills/${skill.id}`);
        await client.skills.deleteVersion(skill.id, id);
      },
    });

  return (
    <Section title="Versions">
      <Card>
        <PagedTable
          label="Versions"
          query={versions}
          columns={columns}
          href={({ id }) => `/skills/${skill.id}/${id}`}
          actions={(version) => (
            <ActionMenu
              label="Actions for this version"
              actions={[
                { label: 'Download as a zip', icon: Download, run: () => save(version) },
                versions.data?.length !== 1 && {
                  label: 'Delete',
                  icon: Trash2,
                  danger: true,
                  run: () => remove(version),
                },
              ]}
            />
          )}
        />
      </Card>
    </Section>
  );
}
