import { useStorageConnections } from '@/api/resources';
import { SelectField } from '@/ui/fields';
import { withValue } from './document';
import type { Draft } from './draft';
import { OptionFields, textAt } from './option-fields';

const CACHE_SCHEMA = { properties: { cache_mib: { type: 'integer' } } };

/** The provider and its connection, as one choice. */
export function ArtifactFields({ draft }: { draft: Draft }) {
  const connections = useStorageConnections().data ?? [];
  const { name, value: handle } = textAt(draft, 'artifacts.options.connection');
  const chosen = connections.find(({ id }) => id === handle)?.name ?? handle;
  const options = [
    { value: '', label: 'Local disk' },
    ...connections.map((connection) => ({
      value: connection.name,
      label: `S3: ${connection.name}`,
    })),
  ];

  function choose(connection: string) {
    const kept = withValue(draft.value, 'artifacts.provider', connection ? 's3' : 'local');
    draft.replace(withValue(kept, 'artifacts.options.connection', connection || undefined));
  }

  return (
    <>
      <SelectField label="Files" name={name} options={options} value={chosen} onChange={choose} />
      {chosen && <OptionFields draft={draft} path="artifacts.options" schema={CACHE_SCHEMA} />}
    </>
  );
}
