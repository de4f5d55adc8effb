import { Brain, RefreshCw } from 'lucide-react';
import { memo } from 'react';
import { Blocks } from '@/content/blocks';
import { Clipped } from '@/content/clipped';
import { Markdown } from '@/content/markdown';
import { formatDateTime, sentenceCase } from '@/lib/format';
import { Notice } from '@/ui/states';
import { openFork } from '../fork';
import type { Fault, Message, Row, Thought } from '../log/transcript';
import { ThoughtText } from '../thought-text';
import { CallRow } from './call-row';
import { Disclosure } from './disclosure';
import './rows.css';

const TYPED_LIMITS = { lines: 24, characters: 4000 };

function MessageRow({ sessionId, message }: { sessionId: string; message: Message }) {
  const { id, role, state, content, at } = message;
  if (role === 'agent') {
    return (
      <article className="agent-message" aria-label="Agent" aria-busy={state === 'streaming'}>
        <Blocks content={content}>{(text) => <Markdown text={text} />}</Blocks>
      </article>
    );
  }
  const name = role === 'user' ? 'User' : 'System';
  return (
    <article className="user-message" aria-label={name} data-state={state}>
      <div>
        <Blocks content={content}>
          {(text) => (
            <Clipped text={text} limits={TYPED_LIMITS}>
              {(shown) => <p>{shown}</p>}
            </Clipped>
          )}
        </Blocks>
      </div>
      <footer>
        {role === 'system' && 'System instruction · '}
        {at ? formatDateTime(at) : 'Queued'}
        {role === 'user' && at && (
          <>
            {' · '}
            <button type="button" className="link" onClick={() => openFork(sessionId, id)}>
              Fork from here
            </button>
          </>
        )}
      </footer>
    </article>
  );
}

function ThoughtRow({ sessionId, thought }: { sessionId: string; thought: Thought }) {
  const { id, isStreaming } = thought;
  const summary = (
    <span className="call-title">
      <Brain aria-hidden />
      <span className="muted">{isStreaming ? 'Thinking…' : 'Thinking'}</span>
    </span>
  );
  return (
    <Disclosure id={id} summary={summary}>
      {isStreaming ? (
        <p className="call-remark">The text comes when the reply is complete.</p>
      ) : (
        <ThoughtText sessionId={sessionId} id={id} />
      )}
    </Disclosure>
  );
}

function FaultRow({ fault: { type, message, isRetried } }: { fault: Fault }) {
  if (isRetried) {
    return (
      <p className="retried-fault">
        <RefreshCw aria-hidden />
        <span>
          <strong>Retrying.</strong> {message}
        </span>
      </p>
    );
  }
  return (
    <Notice tone="danger" title={sentenceCase(type.replace(/_error$/, ''))}>
      {message}
    </Notice>
  );
}

function AnyRow({
  sessionId,
  row,
  isTarget,
}: {
  sessionId: string;
  row: Row;
  /** Of the link that led here. */
  isTarget: boolean;
}) {
  return (
    <div className="transcript-column transcript-row" data-kind={row.kind} aria-current={isTarget}>
      {row.kind === 'message' && <MessageRow sessionId={sessionId} message={row} />}
      {row.kind === 'call' && <CallRow sessionId={sessionId} call={row} />}
      {row.kind === 'thought' && <ThoughtRow sessionId={sessionId} thought={row} />}
      {row.kind === 'fault' && <FaultRow fault={row} />}
      {row.kind === 'notice' && <p className="transcript-notice">{row.text}</p>}
    </div>
  );
}

export const TranscriptRow = memo(AnyRow);
