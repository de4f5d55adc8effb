import type { Settings } from 'managed-agents/sdk';
import { SelectField, SwitchField } from '@/ui/fields';
import { ArtifactFields } from './artifact-fields';
import { ConnectionFields } from './connection-fields';
import type { Draft } from './draft';
import { OptionFields, textAt } from './option-fields';

type Adapters = Settings['adapters']['model'];

interface AdapterProps {
  draft: Draft;
  label: string;
  adapters: Adapters;
  /** What the adapter's paths start with, within the section. */
  prefix?: string;
}

function AdapterFields({ draft, label, adapters, prefix = '' }: AdapterProps) {
  const provider = textAt(draft, `${prefix}provider`);
  const options = adapters.map(({ id, status, ...adapter }) => ({
    value: id,
    label: status === 'available' ? adapter.label : `${adapter.label} (not available)`,
    disabled: status !== 'available',
  }));

  return (
    <>
      <SelectField
        label={label}
        options={options}
        hint={options.every(({ disabled }) => disabled) && 'This release has none.'}
        {...provider}
      />
      <OptionFields
        draft={draft}
        path={`${prefix}options`}
        schema={adapters.find(({ id }) => id === provider.value)?.options_schema}
      />
    </>
  );
}

export function SectionFields({ draft, settings }: { draft: Draft; settings: Settings }) {
  const { adapters } = settings;
  const { vendor, enabled } = draft.value;

  switch (draft.name) {
    case 'model':
      return (
        <>
          <ConnectionFields draft={draft} settings={settings} />
          <OptionFields
            draft={draft}
            path="options"
            schema={adapters.model.find(({ id }) => id === vendor)?.options_schema}
            except={vendor === 'minimax' ? ['model'] : ['model', 'region']}
          />
        </>
      );
    case 'loop_engine':
      return <AdapterFields draft={draft} label="Engine" adapters={adapters.loop_engine} />;
    case 'storage':
      return (
        <>
          <AdapterFields
            draft={draft}
            label="Database"
            adapters={adapters.storage.metadata}
            prefix="metadata."
          />
          <ArtifactFields draft={draft} />
        </>
      );
    case 'memory':
      return (
        <>
          <SwitchField
            name="memory.enabled"
            label="Enabled"
            value={enabled === true}
            onChange={(value) => draft.set('enabled', value)}
          />
          <AdapterFields draft={draft} label="Backend" adapters={adapters.memory} />
        </>
      );
    default:
      return <AdapterFields draft={draft} label="Backend" adapters={adapters.sandbox} />;
  }
}
