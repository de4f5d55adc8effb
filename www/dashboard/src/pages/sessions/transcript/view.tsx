import { MessageSquare, RotateCw } from 'lucide-react';
import type { Session } from 'managed-agents/sdk';
import { useRef, useState } from 'react';
import { client } from '@/api/client';
import { useAction } from '@/api/queries';
import { useSearchParam } from '@/lib/use-search-param';
import { Button, Spinner } from '@/ui/button';
import { Empty, Notice } from '@/ui/states';
import type { Activity } from '../log/fold';
import type { LogState } from '../log/session-log';
import type { Row } from '../log/transcript';
import { useTurns } from '../queries';
import { isBusy } from '../status';
import { VirtualList, type VirtualListHandle } from '../virtual-list';
import { isWaiting } from './call-row';
import { Composer } from './composer';
import { Choices } from './disclosure';
import { TranscriptRow } from './rows';
import './view.css';

const ROW_HEIGHT = 64;

const keyOf = (row: Row) => row.id;
const isPinned = (row: Row) => row.kind === 'call' && isWaiting(row);

function RetryButton({ sessionId }: { sessionId: string }) {
  const turn = useTurns(sessionId).data?.[0];
  const retry = useAction((id: string) => client.runs.retry(id));
  if (turn?.status !== 'failed' && turn?.status !== 'timed_out') return null;
  return (
    <Button
      size="small"
      icon={RotateCw}
      busy={retry.isPending}
      onClick={() => retry.mutate(turn.id)}
    >
      Retry the turn
    </Button>
  );
}

interface TranscriptViewProps {
  session: Session;
  log: LogState;
  activity: Activity;
}

export function TranscriptView({ session, log: { rows, loaded }, activity }: TranscriptViewProps) {
  const list = useRef<VirtualListHandle>(null);
  const [choices] = useState(() => new Map<string, boolean>());
  const [eventId, setEventId] = useSearchParam('event', '');
  // Until the whole log is there, rows may be added above it.
  const target = eventId && loaded === 'all' ? rows.findIndex(({ id }) => id === eventId) : -1;
  const hasFailed = activity === 'idle' && rows.at(-1)?.kind === 'fault';

  return (
    <>
      {rows.length ? (
        <Choices value={choices}>
          <VirtualList
            key={String(target < 0)}
            ref={list}
            chosenIndex={target < 0 ? undefined : target}
            label="Transcript"
            items={rows}
            keyOf={keyOf}
            isPinned={isPinned}
            rowHeight={ROW_HEIGHT}
            padding={8}
          >
            {(row) => (
              <TranscriptRow sessionId={session.id} row={row} isTarget={row.id === eventId} />
            )}
          </VirtualList>
        </Choices>
      ) : (
        <Empty icon={MessageSquare} title={`Start a conversation with ${session.agent.name}`}>
          {session.agent.description}
        </Empty>
      )}
      <div className="transcript-column transcript-foot">
        <div className="transcript-progress">
          {isBusy(activity) && (
            <>
              <Spinner />
              {activity === 'running' ? 'Working…' : 'Waiting to ask the model again…'}
            </>
          )}
          {hasFailed && <RetryButton sessionId={session.id} />}
        </div>
        {activity === 'terminated' ? (
          <Notice>This session is archived, and takes no more messages.</Notice>
        ) : (
          <Composer
            sessionId={session.id}
            agentName={session.agent.name}
            activity={activity}
            onSent={() => (eventId ? setEventId('') : list.current?.scrollToEnd())}
          />
        )}
      </div>
    </>
  );
}
