import type { Environment } from 'managed-agents/sdk';
import { useLocation } from 'wouter';
import { client } from '@/api/client';
import { useRuntime } from '@/api/resources';
import { optional, parseOptionalNumber } from '@/lib/parse';
import { FormDialog } from '@/ui/dialog';
import { FieldRow, SelectField, TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { backendOf, BACKENDS, imageOf, type Backend } from './backends';

interface Props {
  /** Without one, it creates. */
  environment?: Environment;
  onClose: () => void;
}

export function EnvironmentDialog({ environment, onClose }: Props) {
  const [, navigate] = useLocation();
  const registered = useRuntime().data?.sandbox_providers;
  const { values, field } = useForm({
    name: environment?.name ?? '',
    description: environment?.description ?? '',
    backend: environment ? backendOf(environment) : 'default',
    timeout: String(environment?.config.timeout ?? ''),
    image: (environment && imageOf(environment)) ?? '',
  });
  const takesImage = values.backend === 'docker' || values.backend === 'kubernetes';
  const isMissing = values.backend !== 'default' && registered?.includes(values.backend) === false;

  async function save() {
    const body = {
      name: values.name,
      description: optional(values.description) ?? null,
      config: {
        type: values.backend === 'self_hosted' ? ('self_hosted' as const) : ('cloud' as const),
        sandbox_provider: values.backend === 'default' ? null : values.backend,
        timeout: parseOptionalNumber('config.timeout', values.timeout) ?? null,
        image: (takesImage && optional(values.image)) || null,
      },
    };
    if (environment) await client.environments.update(environment.id, body);
    else navigate(`/environments/${(await client.environments.create(body)).id}`);
  }

  return (
    <FormDialog
      title={environment ? 'Edit the environment' : 'New environment'}
      submit={environment ? 'Save' : 'Create environment'}
      onSubmit={save}
      onClose={onClose}
    >
      <TextField label="Name" {...field('name')} />
      <TextField label="Description" rows={2} {...field('description')} />
      <FieldRow>
        <SelectField
          label="Backend"
          options={Object.entries(BACKENDS).map(([value, label]) => ({
            value: value as Backend,
            label,
          }))}
          hint={isMissing && 'This server does not have it, so sessions here will fail.'}
          {...field('backend')}
          name="config.sandbox_provider"
        />
        <TextField
          label="Command timeout"
          placeholder="As in the settings"
          hint="In seconds."
          inputMode="numeric"
          {...field('timeout')}
          name="config.timeout"
        />
      </FieldRow>
      {takesImage && (
        <TextField
          label="Image"
          placeholder="node:22-slim"
          {...field('image')}
          name="config.image"
        />
      )}
    </FormDialog>
  );
}
