import { SearchX } from 'lucide-react';
import type { SessionEvent } from 'managed-agents/sdk';
import { useDeferredValue, useMemo } from 'react';
import { Json } from '@/content/code-block';
import { formatDateTime, plural } from '@/lib/format';
import { useSearchParam } from '@/lib/use-search-param';
import { SearchInput } from '@/ui/search-input';
import { Select } from '@/ui/select';
import { Empty, Skeleton } from '@/ui/states';
import { ThoughtText } from '../thought-text';
import { VirtualList } from '../virtual-list';
import { Inspector, Pane } from './inspector';
import { gistOf, isFault, oneLine } from './summarise';
import type { PanelProps } from './view';

const ROW_HEIGHT = 30;

const typeIs = (pattern: RegExp) => (event: SessionEvent) => pattern.test(event.type);
const KINDS = [
  { value: 'all', label: 'All events', test: () => true },
  { value: 'messages', label: 'Messages', test: typeIs(/\.(message|thinking|interrupt)$/) },
  { value: 'tools', label: 'Tools', test: typeIs(/tool/) },
  { value: 'model', label: 'Model requests', test: typeIs(/^span\./) },
  { value: 'status', label: 'Status', test: typeIs(/^session\.(?!error)/) },
  { value: 'errors', label: 'Errors', test: isFault },
];

const clock = new Intl.DateTimeFormat(undefined, {
  hourCycle: 'h23',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
});

const keyOf = (event: SessionEvent) => event.seq;

function filter(events: readonly SessionEvent[], kind: string, search: string) {
  const test = KINDS.find(({ value }) => value === kind)?.test;
  const wanted = search.trim().toLowerCase();
  const holds = (event: SessionEvent) =>
    `${event.id} ${event.type} ${gistOf(event)}`.toLowerCase().includes(wanted);
  return events.filter((event) => test?.(event) && (!wanted || holds(event)));
}

function EventCells({ event }: { event: SessionEvent }) {
  const at = event.processed_at;
  return (
    <>
      <span className="event-seq">{event.seq}</span>
      <span className="event-time wide-only" title={at ? formatDateTime(at) : undefined}>
        {at ? clock.format(new Date(at)) : 'queued'}
      </span>
      <code
        className="event-type truncate"
        data-source={isFault(event) ? 'fault' : event.type.split('.')[0]}
      >
        {event.type}
      </code>
      <span className="truncate">{oneLine(gistOf(event))}</span>
    </>
  );
}

export function Events({ session, log }: PanelProps) {
  const [kind, setKind] = useSearchParam('kind', 'all');
  const [typed, setSearch] = useSearchParam('q', '');
  const [seq, setSeq] = useSearchParam('event', '');
  const search = useDeferredValue(typed);
  const events = useMemo(() => filter(log.events, kind, search), [log.events, kind, search]);
  const index = events.findIndex((event) => event.seq === Number(seq));
  const chosen = events[index];

  if (log.loaded !== 'all') return <Skeleton />;
  return (
    <>
      <div className="page-toolbar">
        <SearchInput label="Search events" value={typed} onChange={setSearch} />
        <Select label="Kind" options={KINDS} value={kind} onChange={setKind} />
        <span className="muted push wide-only">{plural(events.length, 'event')}</span>
      </div>
      <Inspector>
        {events.length ? (
          <VirtualList
            key={`${kind} ${search}`}
            label="Events"
            items={events}
            keyOf={keyOf}
            rowHeight={ROW_HEIGHT}
            chosenIndex={chosen && index}
          >
            {(event) => (
              <button
                type="button"
                className="debug-row"
                aria-current={event === chosen}
                onClick={() => setSeq(String(event.seq))}
              >
                <EventCells event={event} />
              </button>
            )}
          </VirtualList>
        ) : (
          <Empty icon={SearchX} title={log.events.length ? 'No event matches' : 'No events yet'} />
        )}
        {chosen && (
          <Pane key={chosen.seq} title={chosen.type} onClose={() => setSeq('')}>
            {chosen.type === 'agent.thinking' && (
              <ThoughtText sessionId={session.id} id={chosen.id} />
            )}
            <Json value={chosen} />
          </Pane>
        )}
      </Inspector>
    </>
  );
}
