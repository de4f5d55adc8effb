import { useId } from 'react';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { FieldRow, SelectField, TextField } from '@/ui/fields';
import { type Definition, isMembers, modelOf, textOf, withMembers, withModel } from './definition';
import { SkillFields } from './skill-fields';
import { BuiltInTools, CustomTools } from './tool-fields';

export interface DefinitionProps {
  definition: Definition;
  onChange: (definition: Definition) => void;
}

const KNOWN_FIELDS = ['name', 'description', 'model', 'system', 'tools', 'skills', 'max_turns'];
const EFFORTS = [
  { value: '', label: 'The model’s default' },
  { value: 'low', label: 'Low' },
  { value: 'medium', label: 'Medium' },
  { value: 'high', label: 'High' },
  { value: 'xhigh', label: 'Extra high' },
  { value: 'max', label: 'Maximum' },
];

/** What is no number stays text, for the server to refuse. */
const numberOrText = (text: string) => (/^\d{1,15}$/.test(text) ? Number(text) : text);

function ModelFields({ definition, onChange }: DefinitionProps) {
  const listId = useId();
  const { id, effort } = modelOf(definition);
  const models = useLive({
    key: ['models'],
    on: ['settings', 'model_preset'],
    fetch: () => client.models.list({ limit: 1000 }).all(),
  });

  return (
    <>
      <TextField
        name="model"
        label="Model"
        hint="default, a preset or a model’s id"
        list={listId}
        mono
        value={textOf(id)}
        onChange={(value) => onChange(withModel(definition, { id: value }))}
      />
      <datalist id={listId}>
        {models.data?.map((model) => (
          <option key={model.id} value={model.id} label={model.display_name} />
        ))}
      </datalist>
      <SelectField
        name="model.effort"
        label="Effort"
        options={EFFORTS}
        value={textOf(isMembers(effort) ? effort.type : effort)}
        onChange={(type) =>
          onChange(withModel(definition, { effort: type ? { type } : undefined }))
        }
      />
    </>
  );
}

export function DefinitionForm({ definition, onChange }: DefinitionProps) {
  const others = Object.keys(definition).filter((key) => !KNOWN_FIELDS.includes(key));
  const field = (name: string, read: (text: string) => unknown = String) => ({
    name,
    value: textOf(definition[name]),
    onChange: (text: string) =>
      onChange(withMembers(definition, { [name]: text ? read(text) : undefined })),
  });

  return (
    <>
      <TextField label="Name" {...field('name')} />
      <TextField label="Description" {...field('description')} />
      <FieldRow>
        <ModelFields definition={definition} onChange={onChange} />
        <TextField
          label="Most steps in a turn"
          placeholder="The server’s limit"
          inputMode="numeric"
          {...field('max_turns', numberOrText)}
        />
      </FieldRow>
      <TextField label="System prompt" rows={8} {...field('system')} />
      <BuiltInTools definition={definition} onChange={onChange} />
      <SkillFields definition={definition} onChange={onChange} />
      <CustomTools definition={definition} onChange={onChange} />
      {others.length > 0 && (
        <p className="muted">
          Also set, and kept as they are: <code>{others.join(', ')}</code>. Change them in YAML.
        </p>
      )}
    </>
  );
}
