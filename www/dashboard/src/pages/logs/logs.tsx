import { RotateCw, ScrollText } from 'lucide-react';
import type { LogLine } from 'managed-agents/sdk';
import { useState } from 'react';
import { Link } from 'wouter';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { formatDateTime, formatDuration } from '@/lib/format';
import { useSearchParam } from '@/lib/use-search-param';
import { Button } from '@/ui/button';
import { Snippet } from '@/ui/copy';
import { Page } from '@/ui/page';
import { SearchInput } from '@/ui/search-input';
import { Select } from '@/ui/select';
import { Empty, Loaded } from '@/ui/states';
import './logs.css';

const SHOWN_LINES = 500;

const LEVELS = [
  { value: 'debug', label: 'All levels' },
  { value: 'info', label: 'Info and above' },
  { value: 'warn', label: 'Warnings and errors' },
  { value: 'error', label: 'Errors' },
] as const;

const TONES = { debug: 'neutral', info: 'neutral', warn: 'warning', error: 'danger' } as const;

const clock = new Intl.DateTimeFormat(undefined, {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
  hourCycle: 'h23',
});

function Line({ line }: { line: LogLine }) {
  const [isOpen, setOpen] = useState(false);

  return (
    <details
      className="log-line"
      data-tone={TONES[line.level]}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary className="mono">
        <time className="muted" dateTime={line.time} title={formatDateTime(line.time)}>
          {clock.format(new Date(line.time))}
        </time>
        <span className="log-level">{line.level}</span>
        <span className="log-process muted wide-only">{line.process}</span>
        <span className="truncate">{line.msg}</span>
        {line.duration_ms !== undefined && (
          <span className="muted push wide-only">{formatDuration(line.duration_ms)}</span>
        )}
      </summary>
      {isOpen && (
        <div className="log-detail">
          <Snippet text={JSON.stringify({ ...line, line: undefined }, null, 2)} />
          {line.session_id && (
            <Link className="link" href={`/sessions/${line.session_id}`}>
              Open the session
            </Link>
          )}
        </div>
      )}
    </details>
  );
}

/** Newest first, each with a key that it keeps when others come and go. */
function keyed(lines: LogLine[]) {
  const seen = new Map<string, number>();
  return lines
    .map((line) => {
      const repeats = seen.get(line.line) ?? 0;
      seen.set(line.line, repeats + 1);
      return { key: `${repeats} ${line.line}`, line };
    })
    .reverse();
}

export default function Logs() {
  const [level, setLevel] = useSearchParam<LogLine['level']>('level', 'debug');
  const [search, setSearch] = useSearchParam('q', '');
  const logs = useLive({
    key: ['logs', level, search],
    on: ['session', 'runner', 'settings'],
    keepPrevious: true,
    fetch: () => client.logs.list({ limit: SHOWN_LINES, level, q: search || undefined }),
  });

  return (
    <Page
      title="Logs"
      layout="flush"
      actions={
        <Button icon={RotateCw} onClick={() => void logs.refetch()}>
          Refresh
        </Button>
      }
      toolbar={
        <>
          <SearchInput label="Search the logs" value={search} onChange={setSearch} />
          <Select label="Level" options={LEVELS} value={level} onChange={setLevel} />
          <span className="muted push wide-only">The latest {SHOWN_LINES} lines, newest first</span>
        </>
      }
    >
      <Loaded query={logs}>
        {({ data }) =>
          data.length ? (
            keyed(data).map(({ key, line }) => <Line key={key} line={line} />)
          ) : (
            <Empty icon={ScrollText} title="No lines">
              Nothing recent matches this level and search.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
