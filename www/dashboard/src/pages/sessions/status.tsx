import { Status, type Tone } from '@/ui/badge';
import type { Activity } from './log/fold';

const LOOKS: Record<Activity, [label: string, tone: Tone]> = {
  idle: ['Idle', 'neutral'],
  requires_action: ['Waiting', 'warning'],
  running: ['Running', 'accent'],
  rescheduling: ['Retrying', 'warning'],
  terminated: ['Archived', 'neutral'],
};

export const isBusy = (activity: Activity) => activity === 'running' || activity === 'rescheduling';

export function SessionStatus({ activity }: { activity: Activity }) {
  const [label, tone] = LOOKS[activity];
  return (
    <Status tone={tone} active={isBusy(activity)}>
      {label}
    </Status>
  );
}
