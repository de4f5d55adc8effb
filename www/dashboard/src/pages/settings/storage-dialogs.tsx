import type { StorageConnection } from 'managed-agents/sdk';
import { useId } from 'react';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { optional } from '@/lib/parse';
import { CheckResult } from '@/ui/check-result';
import { Dialog, FormDialog } from '@/ui/dialog';
import { FieldRow, SwitchField, TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { Loaded } from '@/ui/states';
import { toast } from '@/ui/toast';
import { KEY_HINT, keyInputType } from '../providers/api-key';

interface Props {
  connection: StorageConnection;
  onClose: () => void;
}

const NO_KEY = { access_key_id: '', secret_access_key: '' };

type Field = ReturnType<typeof useForm<typeof NO_KEY>>['field'];

const KeyFields = ({ field }: { field: Field }) => (
  <>
    <TextField label="Access key id" {...field('access_key_id')} />
    <TextField
      label="Secret access key"
      type={keyInputType(field('secret_access_key').value)}
      hint={KEY_HINT}
      {...field('secret_access_key')}
    />
  </>
);

export function NewConnection({ onClose }: Pick<Props, 'onClose'>) {
  const { values, field } = useForm({
    name: '',
    endpoint: '',
    region: '',
    bucket: '',
    prefix: '',
    path_style: true,
    ...NO_KEY,
  });
  const create = () =>
    client.storageConnections.create({ ...values, region: optional(values.region) });

  return (
    <FormDialog
      title="New S3 connection"
      description="Only its key can change later."
      submit="Add connection"
      onSubmit={create}
      onClose={onClose}
    >
      <FieldRow>
        <TextField label="Name" placeholder="main" {...field('name')} />
        <TextField label="Region" placeholder="us-east-1" {...field('region')} />
      </FieldRow>
      <TextField
        label="Endpoint"
        type="url"
        placeholder="https://s3.us-east-1.amazonaws.com"
        {...field('endpoint')}
      />
      <FieldRow>
        <TextField label="Bucket" {...field('bucket')} />
        <TextField label="Prefix" placeholder="None" {...field('prefix')} />
      </FieldRow>
      <SwitchField label="Name the bucket in the path" {...field('path_style')} />
      <KeyFields field={field} />
    </FormDialog>
  );
}

export function ReplaceKey({ connection, onClose }: Props) {
  const { values, field } = useForm({ ...NO_KEY, access_key_id: connection.access_key_id });

  async function replace() {
    await client.storageConnections.update(connection.id, values);
    toast('The key was replaced');
  }

  return (
    <FormDialog
      title={`Replace the key of “${connection.name}”`}
      submit="Replace"
      onSubmit={replace}
      onClose={onClose}
    >
      <KeyFields field={field} />
    </FormDialog>
  );
}

export function TestConnection({ connection, onClose }: Props) {
  const report = useLive({
    key: ['storage-test', connection.id, useId()],
    on: [],
    fetch: () => client.storageConnections.test(connection.id),
  });

  return (
    <Dialog
      title={`Test “${connection.name}”`}
      description="A small object is written, read and deleted."
      onClose={onClose}
    >
      <Loaded query={report}>{(result) => <CheckResult report={result} />}</Loaded>
    </Dialog>
  );
}
