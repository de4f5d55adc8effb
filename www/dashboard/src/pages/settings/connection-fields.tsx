import type { Settings } from 'managed-agents/sdk';
import { FieldRow, SelectField, TextField } from '@/ui/fields';
import { KEY_HINT, keyInputType } from '../providers/api-key';
import type { Draft } from './draft';
import { textAt } from './option-fields';

const MASK = '********';

function keyHint(key: string, draft: Draft, { secret_states }: Settings) {
  if (key === MASK) return 'A key is stored. Type another to replace it.';
  const isMissing = key === draft.saved.api_key && secret_states.model.api_key === 'missing_env';
  return isMissing ? 'This variable is not set in the server’s environment.' : KEY_HINT;
}

/** What it takes to reach a model. */
export function ConnectionFields({ draft, settings }: { draft: Draft; settings: Settings }) {
  const key = textAt(draft, 'api_key');
  const isStored = key.value === MASK;
  const wasStored = draft.base.api_key === MASK && draft.base.vendor === draft.value.vendor;

  // One vendor's key, address and model mean nothing to another, and the key must not reach it.
  const chooseVendor = (vendor: string) =>
    draft.replace(vendor === draft.base.vendor ? draft.base : { vendor, options: {} });

  return (
    <>
      <FieldRow>
        <SelectField
          label="Vendor"
          options={settings.adapters.model.map(({ id, label }) => ({ value: id, label }))}
          {...textAt(draft, 'vendor')}
          onChange={chooseVendor}
        />
        <TextField
          label="Model"
          placeholder="The vendor’s default"
          {...textAt(draft, 'options.model')}
        />
      </FieldRow>
      <TextField
        {...key}
        label="API key"
        type={keyInputType(key.value)}
        hint={keyHint(key.value, draft, settings)}
        placeholder={isStored ? '••••••••••••' : undefined}
        value={isStored ? '' : key.value}
        onChange={(text) => key.onChange(text.trim() || (wasStored ? MASK : ''))}
      />
      <TextField
        label="Base URL"
        type="url"
        placeholder={
          draft.value.vendor === 'openai_compatible'
            ? 'http://127.0.0.1:8080/v1'
            : 'The vendor’s own'
        }
        {...textAt(draft, 'base_url')}
      />
    </>
  );
}
