import { Trash2 } from 'lucide-react';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { formatDateTime } from '@/lib/format';
import { Badge } from '@/ui/badge';
import { IconButton } from '@/ui/button';
import { Card, Section } from '@/ui/page';
import { Select } from '@/ui/select';
import { SKILL_TOPICS } from '../skills/queries';
import { itemsOf, type Members, membersOf, textOf, withMembers } from './definition';
import type { DefinitionProps } from './definition-form';

const LATEST = 'latest';

interface VersionSelectProps {
  choice: Members;
  name: string;
  onChange: (choice: Members) => void;
}

function VersionSelect({ choice, name, onChange }: VersionSelectProps) {
  const id = textOf(choice.skill_id);
  const value = textOf(choice.version) || LATEST;
  const versions = useLive({
    key: ['skills', id, 'versions', 'all'],
    on: SKILL_TOPICS,
    fetch: () => client.skills.versions(id, { limit: 1000 }).all(),
  });
  const options = [
    { value: LATEST, label: 'Always the latest' },
    ...(versions.data ?? []).map((version) => ({
      value: version.id,
      label: formatDateTime(version.created_at),
    })),
  ];
  // A deleted version stays with the agents that pinned it.
  if (!options.some((option) => option.value === value)) options.push({ value, label: value });

  return (
    <Select
      label={`Version of ${name}`}
      options={options}
      value={value}
      onChange={(version) => onChange({ ...choice, version })}
    />
  );
}

export function SkillFields({ definition, onChange }: DefinitionProps) {
  const { data: skills } = useLive({
    key: ['skills', 'all'],
    on: SKILL_TOPICS,
    fetch: () => client.skills.list({ limit: 1000 }).all(),
  });
  const choices = itemsOf(definition.skills).map(membersOf);
  const setChoices = (changed: Members[]) =>
    onChange(withMembers(definition, { skills: changed.length ? changed : undefined }));
  const others = (skills ?? [])
    .filter(({ id }) => !choices.some((choice) => choice.skill_id === id))
    .map(({ id, display_name }) => ({ value: id, label: display_name }));

  return (
    <Section
      title="Skills"
      description="Instructions and scripts that it reads when a task calls for them."
      actions={
        <Select
          label="Add a skill"
          options={[{ value: '', label: 'Add a skill', disabled: true }, ...others]}
          value=""
          disabled={!others.length}
          onChange={(skill_id) =>
            skill_id && setChoices([...choices, { type: 'custom', skill_id, version: LATEST }])
          }
        />
      }
    >
      {choices.length > 0 && (
        <Card>
          {choices.map((choice, index) => {
            const skill = skills?.find(({ id }) => id === choice.skill_id);
            const name = skill?.display_name ?? textOf(choice.skill_id);
            return (
              <div key={index} className="agent-tool agent-skill">
                <span className="truncate">{name}</span>
                {skill?.disabled_at && <Badge tone="warning">Disabled</Badge>}
                {skills && !skill && <Badge>Deleted</Badge>}
                {skill && (
                  <VersionSelect
                    choice={choice}
                    name={name}
                    onChange={(changed) => setChoices(choices.with(index, changed))}
                  />
                )}
                <IconButton
                  label={`Remove ${name}`}
                  icon={Trash2}
                  size="small"
                  onClick={() => setChoices(choices.toSpliced(index, 1))}
                />
              </div>
            );
          })}
        </Card>
      )}
    </Section>
  );
}
