import { Pencil, Trash2, Wallet } from 'lucide-react';
import type { Budget } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { formatCost, sentenceCase } from '@/lib/format';
import { confirm } from '@/ui/confirm';
import { CreateButton } from '@/ui/create-button';
import { ActionMenu } from '@/ui/menu';
import { openDialog } from '@/ui/overlay';
import { Card, Page, Section } from '@/ui/page';
import { Empty } from '@/ui/states';
import { PagedTable, type Column } from '@/ui/table';
import { Time } from '@/ui/time';
import { BudgetDialog } from './budget-dialog';
import { scopeOf, useScopes } from './scopes';
import { Usage } from './usage';
import './budgets.css';

const NANO_USD_A_CENT = 1e7;

const limitOf = (budget: Budget) => Number(budget.limit.amount) * NANO_USD_A_CENT;

function Used({ budget }: { budget: Budget }) {
  const percent = Math.floor((100 * budget.spent_nano_usd) / limitOf(budget));
  const tone = percent >= 100 ? 'danger' : percent >= budget.alert_percent ? 'warning' : 'accent';
  return (
    <span className="budget-used" data-tone={tone}>
      <span>
        <span style={{ width: `${Math.min(percent, 100)}%` }} />
      </span>
      {percent}%
    </span>
  );
}

const COLUMNS: Column<Budget>[] = [
  { header: 'Period', width: 70, wideOnly: true, cell: (budget) => sentenceCase(budget.period) },
  { header: 'Used', wideOnly: true, cell: (budget) => <Used budget={budget} /> },
  {
    header: 'Spent',
    width: 130,
    align: 'end',
    cell: (budget) => `${formatCost(budget.spent_nano_usd)} of ${formatCost(limitOf(budget))}`,
  },
  {
    header: 'Renews',
    width: 80,
    align: 'end',
    wideOnly: true,
    cell: (budget) => <Time value={budget.renews_at} />,
  },
];

const confirmRemove = (budget: Budget) =>
  confirm({
    title: 'Remove this budget?',
    description: 'Turns that it has paused go on at once.',
    submit: 'Remove',
    onSubmit: () => client.budgets.delete(budget.id),
  });

export default function Budgets() {
  const scopes = useScopes();
  const budgets = usePaged({
    key: ['budgets'],
    on: ['budget', 'session', 'api_key'],
    fetch: (paging) => client.budgets.list(paging),
  });
  const nameOf = (budget: Budget) =>
    scopes.find(({ value }) => value === scopeOf(budget))?.label ?? scopeOf(budget);

  const actionsOf = (budget: Budget) => (
    <ActionMenu
      label={`Actions for the ${budget.period} budget: ${nameOf(budget)}`}
      actions={[
        {
          label: 'Change',
          icon: Pencil,
          run: () => openDialog((close) => <BudgetDialog budget={budget} onClose={close} />),
        },
        { label: 'Remove', icon: Trash2, danger: true, run: () => confirmRemove(budget) },
      ]}
    />
  );

  return (
    <Page title="Budgets" actions={<CreateButton dialog={BudgetDialog}>New budget</CreateButton>}>
      <Section title="Limits" description="Days and months are those of UTC.">
        <Card>
          <PagedTable
            label="Budgets"
            query={budgets}
            columns={[{ header: 'Covers', cell: nameOf }, ...COLUMNS]}
            actions={actionsOf}
            empty={
              <Empty icon={Wallet} title="No budgets">
                Cap what the project, an agent or an API key may spend in a day or a month.
              </Empty>
            }
          />
        </Card>
      </Section>
      <Usage />
    </Page>
  );
}
