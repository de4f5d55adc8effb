import type { Run } from 'managed-agents/sdk';
import { sentenceCase } from '@/lib/format';
import { Status, type Tone } from '@/ui/badge';

const TONES: Record<Run['status'], Tone> = {
  queued: 'neutral',
  running: 'accent',
  waiting: 'warning',
  completed: 'success',
  failed: 'danger',
  cancelled: 'neutral',
  timed_out: 'danger',
};

export const UNSUCCESSFUL: Run['status'][] = ['failed', 'timed_out', 'cancelled'];

export function RunStatus({ run: { status } }: { run: Run }) {
  return (
    <Status tone={TONES[status]} active={status === 'running'}>
      {sentenceCase(status)}
    </Status>
  );
}
