import { Pause, Play, Trash2, Upload } from 'lucide-react';
import type { Skill } from 'managed-agents/sdk';
import { useLocation, useParams } from 'wouter';
import { client } from '@/api/client';
import { useAction, useLive } from '@/api/queries';
import { Badge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { confirm } from '@/ui/confirm';
import { Id } from '@/ui/copy';
import { ActionMenu } from '@/ui/menu';
import { openDialog } from '@/ui/overlay';
import { Card, Page, Properties, Section } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { Time } from '@/ui/time';
import { Files } from './files';
import { SKILL_TOPICS } from './queries';
import { UploadDialog } from './upload';
import { Versions } from './versions';

const PARENT = { title: 'Skills', href: '/skills' };

function Actions({ skill: { id, display_name, disabled_at } }: { skill: Skill }) {
  const [, navigate] = useLocation();
  const disable = useAction(() => client.skills.disable(id), 'Withheld from every session');
  const enable = useAction(() => client.skills.enable(id), 'Enabled');
  const remove = () =>
    confirm({
      title: `Delete “${display_name}”?`,
      description:
        'Sessions keep it, and so do agents that pin a version. An agent that follows the latest ' +
        'takes no new session until it drops the skill. This cannot be undone.',
      submit: 'Delete',
      async onSubmit() {
        navigate(PARENT.href);
        await client.skills.delete(id);
      },
    });

  return (
    <>
      <Button
        icon={Upload}
        onClick={() => openDialog((close) => <UploadDialog skillId={id} onClose={close} />)}
      >
        New version
      </Button>
      <ActionMenu
        label="More actions"
        actions={[
          disabled_at
            ? { label: 'Enable', icon: Play, run: enable.mutate }
            : { label: 'Disable', icon: Pause, run: disable.mutate },
          { label: 'Delete', icon: Trash2, danger: true, run: remove },
        ]}
      />
    </>
  );
}

function Details({ skill, versionId = 'latest' }: { skill: Skill; versionId?: string }) {
  const version = useLive({
    key: ['skills', skill.id, 'version', versionId],
    on: SKILL_TOPICS,
    keepPrevious: true,
    fetch: () => client.skills.getVersion(skill.id, versionId),
  });

  return (
    <Loaded query={version}>
      {(shown) => (
        <>
          <Section title="Details">
            <Card padded>
              <Properties
                items={{
                  ID: <Id value={skill.id} />,
                  Description: shown.description,
                  'In a sandbox': <code>/mnt/skills/{skill.name}</code>,
                  Created: <Time value={skill.created_at} />,
                }}
              />
            </Card>
          </Section>
          <Files version={shown} isLatest={shown.id === skill.latest_version_id} />
          <Versions skill={skill} />
        </>
      )}
    </Loaded>
  );
}

export default function SkillPage() {
  const { id, version } = useParams<{ id: string; version?: string }>();
  const query = useLive({
    key: ['skills', id],
    on: SKILL_TOPICS,
    fetch: () => client.skills.get(id),
  });

  return (
    <Page
      title={query.data?.display_name ?? 'Skill'}
      parent={PARENT}
      layout="narrow"
      status={query.data?.disabled_at && <Badge tone="warning">Disabled</Badge>}
      actions={query.data && <Actions skill={query.data} />}
    >
      <Loaded query={query}>{(skill) => <Details skill={skill} versionId={version} />}</Loaded>
    </Page>
  );
}
