import { lazy } from '@/app/lazy';
import { formatDuration } from '@/lib/format';
import { Badge, type Tone } from '@/ui/badge';
import { Spinner } from '@/ui/button';
import { Arguments } from '../calls/arguments';
import { Outcome } from '../calls/outcome';
import { CallTitle } from '../calls/title';
import type { Call, CallState } from '../log/calls';
import { Disclosure } from './disclosure';

const Decision = lazy(() => import('../calls/decision'));

const LINES = 16;

const BADGES: Partial<Record<CallState, [string, Tone]>> = {
  asking: ['Needs approval', 'warning'],
  awaiting: ['Needs a result', 'warning'],
  ready: ['Next', 'neutral'],
  failed: ['Failed', 'danger'],
  denied: ['Denied', 'danger'],
  replaced: ['Replaced', 'neutral'],
  abandoned: ['Not finished', 'neutral'],
};

export const isWaiting = ({ state }: Call) => state === 'asking' || state === 'awaiting';

function Summary({ call }: { call: Call }) {
  const { state, startedAt, endedAt, proposedInput } = call;
  const badge = BADGES[state];
  return (
    <>
      <CallTitle call={call} isOpen={isWaiting(call)} />
      {proposedInput && <Badge tone="accent">Edited</Badge>}
      {badge && <Badge tone={badge[1]}>{badge[0]}</Badge>}
      {state === 'running' && (
        <span className="row muted" role="img" aria-label="Running">
          <Spinner />
        </span>
      )}
      {startedAt && endedAt && (
        <span className="call-remark wide-only">{formatDuration(endedAt - startedAt)}</span>
      )}
    </>
  );
}

/** Commands, changes, pictures and trouble are worth seeing at once. Looking around is not. */
const isNotable = ({ name, state, result }: Call) =>
  ['bash', 'edit'].includes(name) ||
  ['failed', 'denied'].includes(state) ||
  result?.some((block) => block.type === 'image');

export function CallRow({ sessionId, call }: { sessionId: string; call: Call }) {
  if (isWaiting(call)) {
    return (
      <div className="waiting-call" role="group" aria-label={`Waiting call of ${call.name}`}>
        <div className="row">
          <Summary call={call} />
        </div>
        <Decision
          key={call.state}
          sessionId={sessionId}
          call={call}
          awaits={call.state === 'asking' ? 'confirmation' : 'result'}
        />
      </div>
    );
  }

  // The diff says more than the tool's own report of it.
  const hasOutcome = call.name !== 'edit' || call.state !== 'done';
  return (
    <Disclosure id={call.id} summary={<Summary call={call} />} isOpenByDefault={isNotable(call)}>
      {call.proposedInput && (
        <>
          <p className="call-remark">The model asked for</p>
          <Arguments call={{ ...call, input: call.proposedInput }} lines={LINES} />
          <p className="call-remark">Approved instead</p>
        </>
      )}
      <Arguments call={call} isUnderTitle={!call.proposedInput} lines={LINES} />
      {hasOutcome && <Outcome call={call} />}
    </Disclosure>
  );
}
