import { History } from 'lucide-react';
import type { Run } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { useAction } from '@/api/queries';
import { formatCost, formatDateTime, formatDuration, plural, sentenceCase } from '@/lib/format';
import { RunStatus, UNSUCCESSFUL } from '@/pages/runner/run-status';
import { Button } from '@/ui/button';
import { Empty } from '@/ui/states';
import { type Column, PagedTable } from '@/ui/table';
import { useTurns } from '../queries';
import type { PanelProps } from './view';

const timing = (header: string, key: keyof Run['timings']): Column<Run> => ({
  header,
  width: 56,
  align: 'end',
  wideOnly: true,
  cell: ({ timings }) => formatDuration(timings[key]),
});

function remarksOf({ error_type, failed_model_requests: failed, model_requests, attempts }: Run) {
  return [
    plural(model_requests, 'request') + (failed ? ` (${failed} failed)` : ''),
    attempts > 1 && `Taken up after ${plural(attempts - 1, 'restart')}`,
    error_type && sentenceCase(error_type),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function Attempts({ session }: PanelProps) {
  const turns = useTurns(session.id);
  const retry = useAction((id: string) => client.runs.retry(id), 'Retrying the turn');
  const canRetry = (run: Run) =>
    run === turns.data?.[0] && !session.archived_at && UNSUCCESSFUL.includes(run.status);

  return (
    <div className="debug-panel" tabIndex={0}>
      <PagedTable
        label="Attempts"
        query={turns}
        empty={<Empty icon={History} title="No turns yet" />}
        columns={[
          {
            header: 'Turn',
            width: 150,
            cell: (run) => (
              <span className="row">
                <RunStatus run={run} />
                {canRetry(run) && (
                  <Button size="small" busy={retry.isPending} onClick={() => retry.mutate(run.id)}>
                    Retry
                  </Button>
                )}
              </span>
            ),
          },
          {
            header: 'Began',
            width: 160,
            wideOnly: true,
            cell: (run) => formatDateTime(run.created_at),
          },
          {
            header: 'Model requests',
            cell: (run) => <span title={remarksOf(run)}>{remarksOf(run)}</span>,
          },
          timing('Queued', 'queued_ms'),
          timing('Model', 'model_ms'),
          timing('Tools', 'tool_ms'),
          timing('Waiting', 'waiting_ms'),
          {
            header: 'Cost',
            width: 60,
            align: 'end',
            wideOnly: true,
            cell: ({ usage }) => formatCost(usage?.cost_nano_usd || null),
          },
        ]}
      />
    </div>
  );
}
