import { ChartGantt, Hourglass, Sparkles } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { formatCount, formatDateTime, formatDuration } from '@/lib/format';
import { useSearchParam } from '@/lib/use-search-param';
import { Properties } from '@/ui/page';
import { Empty, Skeleton } from '@/ui/states';
import { Arguments } from '../calls/arguments';
import { Outcome } from '../calls/outcome';
import { CallTitle } from '../calls/title';
import type { Span } from '../log/trace';
import { VirtualList } from '../virtual-list';
import { Inspector, Pane } from './inspector';
import { oneLine } from './summarise';
import type { PanelProps } from './view';
import './waterfall.css';

const ROW_HEIGHT = 30;
const TICK_MS = 250;
const KIND_NAMES = { turn: 'Turn', model: 'Model request', tool: 'Tool call', wait: 'Wait' };

const keyOf = (span: Span) => span.id;
const durationOf = ({ start, end }: Span, now: number) => Math.max((end ?? now) - start, 0);

function useNow(isTicking: boolean) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!isTicking) return;
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, [isTicking]);
  return now;
}

function Label({ span }: { span: Span }) {
  if (span.call) return <CallTitle call={span.call} />;
  if (span.kind === 'turn')
    return <strong className="truncate">{oneLine(span.label) || 'Turn'}</strong>;
  const Icon = span.kind === 'model' ? Sparkles : Hourglass;
  return (
    <>
      <Icon aria-hidden className="muted" />
      <span className="truncate">{span.label}</span>
    </>
  );
}

/** Each turn has a scale of its own, since hours may lie between turns of seconds. */
function Bar({ span, turn, now }: { span: Span; turn: Span; now: number }) {
  const percent = (ms: number) => `${Math.min((100 * ms) / (durationOf(turn, now) || 1), 100)}%`;
  return (
    <span className="span-track">
      <span
        data-bar={span.hasFailed ? 'failed' : span.kind}
        style={{ left: percent(span.start - turn.start), width: percent(durationOf(span, now)) }}
      />
    </span>
  );
}

function SpanDetails({ span, turn, now }: { span: Span; turn: Span; now: number }) {
  const { usage, call } = span;
  const cached = usage && usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
  return (
    <>
      <Properties
        items={{
          [span.kind === 'turn' ? 'Message' : 'Name']: oneLine(span.label),
          Result: span.hasFailed ? 'Failed' : span.end === undefined && 'In progress',
          Started: formatDateTime(span.start),
          'Into the turn': span !== turn && formatDuration(span.start - turn.start),
          Duration: formatDuration(durationOf(span, now)),
          'Input tokens': usage && formatCount(usage.input_tokens),
          'Cached tokens': Boolean(cached) && formatCount(cached),
          'Output tokens': usage && formatCount(usage.output_tokens),
        }}
      />
      {call && <Arguments call={call} lines={16} />}
      {call && <Outcome call={call} />}
    </>
  );
}

export function Waterfall({ log: { spans, loaded } }: PanelProps) {
  const [chosenId, choose] = useSearchParam('span', '');
  const turns = useMemo(
    () => new Map(spans.filter(({ kind }) => kind === 'turn').map((turn) => [turn.id, turn])),
    [spans],
  );
  const turnOf = (span: Span) => turns.get(span.turnId) ?? span;
  const last = spans.at(-1);
  const now = useNow(last !== undefined && turnOf(last).end === undefined);
  const index = spans.findIndex(({ id }) => id === chosenId);
  const chosen = spans[index];

  if (loaded !== 'all') return <Skeleton />;
  if (!last) return <Empty icon={ChartGantt} title="No turns yet" />;
  return (
    <>
      <div className="span-legend">
        <span className="wide-only">Each turn is drawn to its own scale</span>
        <span data-bar="model">Model</span>
        <span data-bar="tool">Tool</span>
        <span data-bar="wait">Waiting</span>
        <span data-bar="failed">Failed</span>
      </div>
      <Inspector>
        <VirtualList
          label="Timing"
          items={spans}
          keyOf={keyOf}
          rowHeight={ROW_HEIGHT}
          chosenIndex={chosen && index}
        >
          {(span) => (
            <button
              type="button"
              className="debug-row span-row"
              data-kind={span.kind}
              aria-current={span === chosen}
              onClick={() => choose(span.id)}
            >
              <span className="row">
                <Label span={span} />
              </span>
              <span className="span-duration">{formatDuration(durationOf(span, now))}</span>
              <Bar span={span} turn={turnOf(span)} now={now} />
            </button>
          )}
        </VirtualList>
        {chosen && (
          <Pane key={chosen.id} title={KIND_NAMES[chosen.kind]} onClose={() => choose('')}>
            <SpanDetails span={chosen} turn={turnOf(chosen)} now={now} />
          </Pane>
        )}
      </Inspector>
    </>
  );
}
