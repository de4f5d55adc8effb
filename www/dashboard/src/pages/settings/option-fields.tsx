// The fields of an adapter's options, from the JSON Schema that the server gives for them.
import { useState } from 'react';
import { sentenceCase } from '@/lib/format';
import { parseList } from '@/lib/parse';
import { FieldRow, SelectField, TextField } from '@/ui/fields';
import { valueAt } from './document';
import type { Draft } from './draft';

interface OptionSchema {
  type?: string;
  description?: string;
  enum?: string[];
}

/** Labels and hints for the options whose names do not say enough. */
const WORDING: Record<string, [label: string, hint: string] | undefined> = {
  api: ['Wire format', 'If not the vendor’s usual.'],
  context_window: ['Context window', 'In tokens.'],
  max_output_tokens: ['Longest reply', 'In tokens.'],
  fallbacks: ['Fallbacks', 'Models to go on with if the provider stays down.'],
  default_max_steps: ['Steps in a turn', 'An agent’s max_turns takes its place.'],
  max_repeated_calls: ['Repeated calls', 'Identical replies in a row before a turn is ended.'],
  turn_seconds: ['Length of a turn', 'In seconds, without waits for an answer.'],
  model_attempts: ['Model attempts', 'Failed requests in a row before a turn fails.'],
  model_silence_seconds: ['Model silence', 'Seconds without a byte before a request fails.'],
  drain_seconds: ['Drain time', 'Seconds that turns get to finish when the server stops.'],
  max_concurrent_runs: ['Turns at once', 'More wait in the queue.'],
  max_sandboxes: ['Sandboxes at once', 'Idle ones make way for new ones.'],
  cache_mib: ['Local cache', 'MiB to keep on this disk as well. The default is 10,240.'],
  max_snapshots: ['Snapshots kept', 'Generations of each session’s workspace.'],
  max_snapshot_mib: ['Largest snapshot', 'In MiB. A larger workspace gets none.'],
  timeout_seconds: ['Command timeout', 'The longest that a command may run, in seconds.'],
};

/** The properties that tie a text field to a path of the draft. An empty field removes it. */
export function textAt(draft: Draft, path: string) {
  const value = valueAt(draft.value, path) ?? '';
  return {
    name: `${draft.name}.${path}`,
    value: typeof value === 'string' ? value : JSON.stringify(value),
    onChange: (text: string) => draft.set(path, text || undefined),
  };
}

interface OptionProps {
  draft: Draft;
  path: string;
  label: string;
  hint?: string;
}

function ListOption({ draft, path, ...words }: OptionProps) {
  const value = valueAt(draft.value, path);
  const joined = Array.isArray(value) ? value.join(', ') : '';
  const [typed, setTyped] = useState(joined);

  function onChange(text: string) {
    const items = parseList(text);
    setTyped(text);
    draft.set(path, items.length ? items : undefined);
  }

  const shown = parseList(typed).join(', ') === joined ? typed : joined;
  return (
    <TextField
      {...words}
      {...textAt(draft, path)}
      value={shown}
      onChange={onChange}
      placeholder="None"
    />
  );
}

function Option({ schema, ...option }: OptionProps & { schema: OptionSchema }) {
  const { draft, path, ...words } = option;
  const field = { ...words, ...textAt(draft, path) };

  if (schema.type === 'array') return <ListOption {...option} />;
  if (schema.enum) {
    const choices = schema.enum.map((value) => ({ value, label: value }));
    return <SelectField {...field} options={[{ value: '', label: 'Default' }, ...choices]} />;
  }
  if (schema.type !== 'integer') return <TextField {...field} placeholder="Default" />;
  // Other text is kept as it is, for the server to say what is wrong with it.
  const onChange = (text: string) =>
    draft.set(path, /^\d{1,15}$/.test(text) ? Number(text) : text || undefined);
  return <TextField {...field} onChange={onChange} inputMode="numeric" placeholder="Default" />;
}

interface OptionFieldsProps {
  draft: Draft;
  /** Of the `options` object, within the section. */
  path: string;
  schema?: Record<string, unknown>;
  except?: string[];
}

export function OptionFields({ draft, path, schema, except = [] }: OptionFieldsProps) {
  const properties = (schema?.properties ?? {}) as Record<string, OptionSchema>;
  const options = Object.entries(properties).filter(([name]) => !except.includes(name));
  if (!options.length) return null;

  return (
    <FieldRow>
      {options.map(([name, option]) => {
        const [label, hint] = WORDING[name] ?? [sentenceCase(name), option.description];
        return (
          <Option
            key={name}
            draft={draft}
            path={`${path}.${name}`}
            schema={option}
            label={label}
            hint={hint}
          />
        );
      })}
    </FieldRow>
  );
}
