import type { MemoryStore } from 'managed-agents/sdk';
import { useLocation } from 'wouter';
import { client } from '@/api/client';
import { FormDialog } from '@/ui/dialog';
import { TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';

/** Without a store, it creates one. */
export function StoreDialog({ store, onClose }: { store?: MemoryStore; onClose: () => void }) {
  const [, navigate] = useLocation();
  const { values, field } = useForm({
    name: store?.name ?? '',
    description: store?.description ?? '',
  });

  async function save() {
    if (store) await client.memoryStores.update(store.id, values);
    else navigate(`/memory/${(await client.memoryStores.create(values)).id}`);
  }

  return (
    <FormDialog
      title={store ? 'Edit the store' : 'New memory store'}
      submit={store ? 'Save' : 'Create store'}
      onSubmit={save}
      onClose={onClose}
    >
      <TextField label="Name" {...field('name')} />
      <TextField
        label="Description"
        hint="Agents read it, to know what belongs here."
        rows={3}
        {...field('description')}
      />
    </FormDialog>
  );
}
