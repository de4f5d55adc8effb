import { useQuery } from '@tanstack/react-query';
import type { Preset, PresetCreateParams } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { messageOf } from '@/api/errors';
import { useProviders } from '@/api/resources';
import { CodeEditor } from '@/content/code-editor';
import { parseObject } from '@/lib/parse';
import { FormDialog } from '@/ui/dialog';
import { FieldRow, SelectField, SwitchField, TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { SuggestField } from '@/ui/suggest-field';
import { Notice } from '@/ui/states';

const CATALOGUE_FRESH_MS = 5 * 60_000;

/** The provider itself is asked for it, so it is not read again at every write. */
const useCatalogue = (provider: string) =>
  useQuery({
    queryKey: ['catalogue', provider],
    queryFn: () => client.providers.models(provider),
    enabled: Boolean(provider),
    staleTime: 'static',
    gcTime: CATALOGUE_FRESH_MS,
    retry: false,
  });

export function PresetDialog({ original, onClose }: { original?: Preset; onClose: () => void }) {
  const providers = useProviders().data;
  const { values, field } = useForm({
    name: '',
    provider: original?.provider ?? '',
    model: original?.model ?? '',
    settings: JSON.stringify(original?.settings ?? {}, null, 2),
    verify: true,
  });
  const provider = values.provider || (providers?.[0]?.name ?? '');
  const catalogue = useCatalogue(provider);

  async function create() {
    const settings = parseObject('settings', values.settings) as PresetCreateParams['settings'];
    await client.presets.create({ ...values, provider, settings });
  }

  return (
    <FormDialog
      title={original ? `Duplicate “${original.name}”` : 'New preset'}
      description="A preset never changes, so an agent that names it keeps its meaning."
      submit="Create preset"
      onSubmit={create}
      onClose={onClose}
    >
      {providers?.length === 0 && <Notice tone="warning">Add a provider first.</Notice>}
      <FieldRow>
        <TextField label="Name" placeholder="fast" {...field('name')} />
        <SelectField
          label="Provider"
          options={(providers ?? []).map(({ name }) => ({ value: name, label: name }))}
          {...field('provider')}
          value={provider}
        />
      </FieldRow>
      <SuggestField
        label="Model"
        suggestions={catalogue.data?.data.map(({ id }) => id) ?? []}
        hint={catalogue.error && `Its catalogue could not be read. ${messageOf(catalogue.error)}`}
        {...field('model')}
      />
      <div className="field">
        <span className="field-label">Settings</span>
        <CodeEditor
          label="Settings"
          language="json"
          rows={4}
          value={values.settings}
          onChange={field('settings').onChange}
        />
        <p className="field-hint">
          Any of effort, thinking, routing, output_schema, context_window, max_output_tokens and
          fallbacks.
        </p>
      </div>
      <SwitchField
        label="Verify"
        hint="Refuse a model that is not in the provider’s catalogue."
        {...field('verify')}
      />
    </FormDialog>
  );
}
