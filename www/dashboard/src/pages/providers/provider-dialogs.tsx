import type { CheckReport, Provider } from 'managed-agents/sdk';
import { useState } from 'react';
import { client } from '@/api/client';
import { useSettings } from '@/api/resources';
import { optional } from '@/lib/parse';
import { Button } from '@/ui/button';
import { CheckResult } from '@/ui/check-result';
import { Dialog, FormDialog } from '@/ui/dialog';
import { FieldRow, SelectField, TextField } from '@/ui/fields';
import { Form, FormActions, useForm } from '@/ui/form';
import { toast } from '@/ui/toast';
import { KEY_HINT, keyInputType } from './api-key';

interface Props {
  provider: Provider;
  onClose: () => void;
}

export function NewProvider({ onClose }: Pick<Props, 'onClose'>) {
  const vendors = useSettings().data?.adapters.model ?? [];
  const { values, field } = useForm({ name: '', vendor: 'anthropic', base_url: '', api_key: '' });
  const create = () =>
    client.providers.create({
      ...values,
      base_url: optional(values.base_url),
      api_key: optional(values.api_key),
    });

  return (
    <FormDialog
      title="New provider"
      description="Agents name its models as NAME/MODEL, or through a preset."
      submit="Add provider"
      onSubmit={create}
      onClose={onClose}
    >
      <FieldRow>
        <TextField label="Name" placeholder="work" {...field('name')} />
        <SelectField
          label="Vendor"
          options={vendors.map(({ id, label }) => ({ value: id, label }))}
          {...field('vendor')}
        />
      </FieldRow>
      <TextField
        label="Base URL"
        type="url"
        hint="Leave it empty for the vendor’s own."
        {...field('base_url')}
      />
      <TextField
        label="API key"
        type={keyInputType(values.api_key)}
        hint={KEY_HINT}
        {...field('api_key')}
      />
    </FormDialog>
  );
}

export function ReplaceKey({ provider, onClose }: Props) {
  const { values, field } = useForm({ api_key: '' });

  async function replace() {
    await client.providers.update(provider.id, { api_key: values.api_key.trim() });
    toast('The key was replaced');
  }

  return (
    <FormDialog
      title={`Replace the key of “${provider.name}”`}
      submit="Replace"
      onSubmit={replace}
      onClose={onClose}
    >
      <TextField
        label="API key"
        type={keyInputType(values.api_key)}
        hint={KEY_HINT}
        {...field('api_key')}
      />
    </FormDialog>
  );
}

export function TestProvider({ provider, onClose }: Props) {
  const { values, field } = useForm({ model: '' });
  const [report, setReport] = useState<CheckReport>();

  async function test() {
    setReport(undefined);
    setReport(await client.providers.test(provider.id, { model: optional(values.model) }));
  }

  return (
    <Dialog
      title={`Test “${provider.name}”`}
      description="The model is asked for a few tokens, which the provider bills."
      onClose={onClose}
    >
      <Form onSubmit={test}>
        <TextField label="Model" placeholder="The vendor’s default" {...field('model')} />
        {report && <CheckResult report={report} />}
        <FormActions submit="Test">
          <Button onClick={onClose}>Close</Button>
        </FormActions>
      </Form>
    </Dialog>
  );
}
