import type { Price } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { formatCount } from '@/lib/format';
import { parseNumber, parseOptionalNumber } from '@/lib/parse';
import { FormDialog } from '@/ui/dialog';
import { FieldRow, TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { Notice } from '@/ui/states';

export function PriceDialog({ price, onClose }: { price?: Price; onClose: () => void }) {
  const { values, field } = useForm({
    provider: price?.provider ?? '',
    model: price?.model ?? '',
    input: String(price?.input ?? ''),
    output: String(price?.output ?? ''),
    cache_read: String(price?.cache_read ?? ''),
    cache_write: String(price?.cache_write ?? ''),
  });

  async function save() {
    await client.prices.set({
      provider: values.provider.trim(),
      model: values.model.trim(),
      input: parseNumber('input', values.input),
      output: parseNumber('output', values.output),
      cache_read: parseOptionalNumber('cache_read', values.cache_read),
      cache_write: parseOptionalNumber('cache_write', values.cache_write),
      long_context: price?.long_context,
    });
  }

  return (
    <FormDialog
      title="Set a price"
      description="In US dollars a million tokens. It applies to later requests."
      submit="Save price"
      onSubmit={save}
      onClose={onClose}
    >
      <FieldRow>
        <TextField label="Provider or vendor" disabled={Boolean(price)} {...field('provider')} />
        <TextField label="Model" disabled={Boolean(price)} {...field('model')} />
        <TextField label="Input" inputMode="decimal" {...field('input')} />
        <TextField label="Output" inputMode="decimal" {...field('output')} />
        <TextField
          label="Cache read"
          inputMode="decimal"
          placeholder="As input"
          {...field('cache_read')}
        />
        <TextField
          label="Cache write"
          inputMode="decimal"
          placeholder="As input"
          {...field('cache_write')}
        />
      </FieldRow>
      {price?.long_context && (
        <Notice>
          Its rates for prompts above {formatCount(price.long_context.above_input_tokens)} tokens
          stay as they are.
        </Notice>
      )}
    </FormDialog>
  );
}
