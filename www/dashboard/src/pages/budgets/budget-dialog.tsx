import type { Budget } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { FieldError } from '@/api/errors';
import { parseNumber } from '@/lib/parse';
import { FormDialog } from '@/ui/dialog';
import { FieldRow, SelectField, TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { scopeOf, useScopes } from './scopes';

const PERIODS = [
  { value: 'daily', label: 'Daily' },
  { value: 'monthly', label: 'Monthly' },
] as const;

function parseLimit(dollars: string) {
  const cents = Math.round(parseNumber('limit.amount', dollars.replace('$', '')) * 100);
  if (!cents) throw new FieldError('limit.amount', 'Enter at least 0.01.');
  return { amount: String(cents), currency: 'USD' } as const;
}

export function BudgetDialog({ budget, onClose }: { budget?: Budget; onClose: () => void }) {
  const scopes = useScopes();
  const { values, field } = useForm({
    scope: scopeOf(budget),
    period: budget?.period ?? 'monthly',
    dollars: budget ? String(Number(budget.limit.amount) / 100) : '',
    alert_percent: String(budget?.alert_percent ?? 80),
  });

  async function save() {
    const limits = {
      limit: parseLimit(values.dollars),
      alert_percent: parseNumber('alert_percent', values.alert_percent),
    };
    const owner = scopes.find(({ value }) => value === values.scope)?.owner;
    if (budget) await client.budgets.update(budget.id, limits);
    else await client.budgets.create({ ...limits, ...owner, period: values.period });
  }

  return (
    <FormDialog
      title={budget ? 'Change the budget' : 'New budget'}
      description="At the limit, turns pause until it is raised, removed or renewed."
      submit={budget ? 'Save' : 'Create budget'}
      onSubmit={save}
      onClose={onClose}
    >
      <FieldRow>
        <SelectField
          label="Covers"
          options={scopes}
          disabled={Boolean(budget)}
          {...field('scope')}
        />
        <SelectField
          label="Period"
          options={PERIODS}
          disabled={Boolean(budget)}
          {...field('period')}
        />
        <TextField
          label="Limit"
          hint="In US dollars."
          inputMode="decimal"
          {...field('dollars')}
          name="limit.amount"
        />
        <TextField
          label="Alert at"
          hint="Percent of the limit."
          inputMode="numeric"
          {...field('alert_percent')}
        />
      </FieldRow>
    </FormDialog>
  );
}
