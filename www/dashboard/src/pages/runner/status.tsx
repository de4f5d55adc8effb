import type { Runner } from 'managed-agents/sdk';
import type { ReactNode } from 'react';
import { formatCount, formatDuration, sentenceCase } from '@/lib/format';
import { Status } from '@/ui/badge';
import { Notice } from '@/ui/states';
import { Stat, Stats } from '@/ui/stats';

const TONES = {
  running: 'success',
  draining: 'warning',
  drained: 'warning',
  down: 'danger',
} as const;

const CONSEQUENCES = {
  draining: 'Turns that are running will finish. New ones wait until it is resumed.',
  drained: 'Nothing is running. New turns wait until it is resumed, even through a restart.',
  down: 'Turns wait until it is back. The logs say why it ended.',
};

export function RunnerStatus({ runner: { status } }: { runner: Runner }) {
  return <Status tone={TONES[status]}>{sentenceCase(status)}</Status>;
}

export function RunnerNotice({
  runner: { status },
  action,
}: {
  runner: Runner;
  action?: ReactNode;
}) {
  if (status === 'running') return null;
  return (
    <Notice tone={TONES[status]} title={`The runner is ${status}`} action={action}>
      {CONSEQUENCES[status]}
    </Notice>
  );
}

export function RunnerStats({ runner: { runs, sandboxes, limits } }: { runner: Runner }) {
  return (
    <Stats>
      <Stat
        label="Running"
        value={formatCount(runs.running)}
        note={`of ${formatCount(limits.max_concurrent_runs)} at once`}
      />
      <Stat
        label="Queued"
        value={formatCount(runs.queued)}
        note={
          runs.queued ? `the oldest for ${formatDuration(runs.oldest_queued_ms)}` : 'no backlog'
        }
      />
      <Stat label="Waiting" value={formatCount(runs.waiting)} note="for an answer or a budget" />
      <Stat
        label="Sandboxes"
        value={formatCount(sandboxes.busy + sandboxes.idle)}
        note={`${formatCount(sandboxes.busy)} busy, at most ${formatCount(limits.max_sandboxes)}`}
      />
    </Stats>
  );
}
