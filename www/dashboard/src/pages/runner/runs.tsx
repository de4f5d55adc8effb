import { CircleStop, ListChecks, RotateCcw } from 'lucide-react';
import type { Run } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { useAction, usePaged } from '@/api/queries';
import { formatCost, formatDuration, sentenceCase } from '@/lib/format';
import { useSearchParam } from '@/lib/use-search-param';
import { ActionMenu } from '@/ui/menu';
import { Card, Section } from '@/ui/page';
import { Empty } from '@/ui/states';
import { PagedTable, type Column } from '@/ui/table';
import { Segmented } from '@/ui/tabs';
import { Time } from '@/ui/time';
import { RunStatus, UNSUCCESSFUL } from './run-status';

const PAGE_SIZE = 15;

const UNFINISHED: Run['status'][] = ['queued', 'running', 'waiting'];

const FILTERS = [
  { value: 'all', label: 'All', statuses: undefined },
  { value: 'active', label: 'Active', statuses: UNFINISHED },
  { value: 'failed', label: 'Unsuccessful', statuses: UNSUCCESSFUL },
];

const COLUMNS: Column<Run>[] = [
  { header: 'Session', cell: (run) => <code>{run.session_id}</code> },
  { header: 'Status', width: 96, cell: (run) => <RunStatus run={run} /> },
  {
    header: 'Work',
    wideOnly: true,
    cell: (run) => (
      <>
        {sentenceCase(run.kind)}
        {run.attempts > 1 && <span className="muted"> · attempt {run.attempts}</span>}
        {run.error_type && <span className="muted"> · {sentenceCase(run.error_type)}</span>}
      </>
    ),
  },
  {
    header: 'Ran for',
    width: 64,
    align: 'end',
    wideOnly: true,
    cell: (run) => formatDuration(run.finished_at ? run.timings.running_ms : null),
  },
  {
    header: 'Cost',
    width: 64,
    align: 'end',
    wideOnly: true,
    cell: (run) => formatCost(run.usage?.cost_nano_usd || null),
  },
  {
    header: 'Created',
    width: 80,
    align: 'end',
    wideOnly: true,
    cell: (run) => <Time value={run.created_at} />,
  },
];

export function Runs() {
  const [filter, setFilter] = useSearchParam('runs', 'all');
  const statuses = FILTERS.find(({ value }) => value === filter)?.statuses;
  const runs = usePaged({
    key: ['runs', filter],
    on: ['session', 'runner'],
    keepPrevious: true,
    fetch: (paging) => client.runs.list({ ...paging, limit: PAGE_SIZE, statuses }),
  });
  const cancel = useAction((run: Run) => client.runs.cancel(run.id), 'The run is being cancelled');
  const retry = useAction((run: Run) => client.runs.retry(run.id), 'The turn is being tried again');

  const actionsOf = (run: Run) =>
    run.kind === 'turn' && (
      <ActionMenu
        label={`Actions for ${run.id}`}
        actions={[
          UNFINISHED.includes(run.status) && {
            label: 'Cancel',
            icon: CircleStop,
            danger: true,
            run: () => cancel.mutate(run),
          },
          UNSUCCESSFUL.includes(run.status) && {
            label: 'Retry',
            icon: RotateCcw,
            run: () => retry.mutate(run),
          },
        ]}
      />
    );

  return (
    <Section
      title="Runs"
      actions={
        <Segmented label="Which runs" options={FILTERS} value={filter} onChange={setFilter} />
      }
    >
      <Card>
        <PagedTable
          label="Runs"
          query={runs}
          columns={COLUMNS}
          href={(run) => `/sessions/${run.session_id}`}
          actions={actionsOf}
          empty={
            <Empty icon={ListChecks} title="No runs">
              {statuses ? 'None matches this filter.' : 'Each turn of a session is listed here.'}
            </Empty>
          }
        />
      </Card>
    </Section>
  );
}
