import { X } from 'lucide-react';
import { useState } from 'react';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { useSettings } from '@/api/resources';
import { useSearchParam } from '@/lib/use-search-param';
import { IconButton } from '@/ui/button';
import { SelectField, TextField } from '@/ui/fields';
import { Card } from '@/ui/page';
import { Segmented } from '@/ui/tabs';

const ACCESS = [
  { value: 'read_write', label: 'Read and write' },
  { value: 'read_only', label: 'Read only' },
] as const;

interface Attachment {
  type: 'memory_store';
  memory_store_id: string;
  access: (typeof ACCESS)[number]['value'];
  instructions?: string;
}

const attachmentOf = (id: string): Attachment => ({
  type: 'memory_store',
  memory_store_id: id,
  access: 'read_write',
});

/** The stores of a new session, as its resources. `?memory=ID` chooses the first. */
export function useStoreChoice() {
  const [wantedId] = useSearchParam('memory', '');
  const [value, onChange] = useState(wantedId ? [attachmentOf(wantedId)] : []);
  return { value, onChange };
}

export function StoreFields({ value, onChange }: ReturnType<typeof useStoreChoice>) {
  const isEnabled = useSettings().data?.saved_config.memory.enabled !== false;
  const { data: stores = [] } = useLive({
    key: ['memory', 'all'],
    on: ['memory_store'],
    fetch: () => client.memoryStores.list({ limit: 1000 }).all(),
  });
  const others = stores.filter(({ id }) => !value.some((one) => one.memory_store_id === id));
  const change = (changed: Attachment, patch: Partial<Attachment>) =>
    onChange(value.map((one) => (one === changed ? { ...one, ...patch } : one)));

  return (
    <>
      {isEnabled && others.length > 0 && (
        <SelectField
          name="memory"
          label="Memory"
          options={[
            { value: '', label: 'Add a store…' },
            ...others.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          value=""
          onChange={(id) => id && onChange([...value, attachmentOf(id)])}
        />
      )}
      {value.map((one) => {
        const name =
          stores.find(({ id }) => id === one.memory_store_id)?.name ?? one.memory_store_id;
        return (
          <Card key={one.memory_store_id} padded>
            <div className="row">
              <strong className="truncate">{name}</strong>
              <span className="row push">
                <Segmented
                  label={`Access to ${name}`}
                  options={ACCESS}
                  value={one.access}
                  onChange={(access) => change(one, { access })}
                />
                <IconButton
                  label={`Remove ${name}`}
                  icon={X}
                  size="small"
                  onClick={() => onChange(value.filter((other) => other !== one))}
                />
              </span>
            </div>
            <TextField
              name={one.memory_store_id}
              label="Instructions"
              placeholder="How the agent should use this memory"
              value={one.instructions ?? ''}
              onChange={(text) => change(one, { instructions: text || undefined })}
            />
          </Card>
        );
      })}
    </>
  );
}
