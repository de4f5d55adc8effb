import { Coins } from 'lucide-react';
import type { UsageTotal, UsageRequest } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { useLive, usePaged } from '@/api/queries';
import { formatCost, formatCount, formatDateTime, plural } from '@/lib/format';
import { Badge, type Tone } from '@/ui/badge';
import { Empty } from '@/ui/states';
import { Stat, Stats } from '@/ui/stats';
import { type Column, PagedTable } from '@/ui/table';
import type { PanelProps } from './view';

type Source = UsageRequest['cost_source'];
type Amount = `${'input' | 'output' | 'cache_read' | 'cache_write'}_tokens`;

const SOURCES: Record<Source, [string, Tone]> = {
  provider_reported: ['Reported', 'success'],
  estimated: ['Estimated', 'neutral'],
  unavailable: ['Unknown', 'warning'],
};

const count = (header: string, key: Amount): Column<UsageRequest> => ({
  header,
  width: 72,
  align: 'end',
  wideOnly: true,
  cell: (request) => formatCount(request[key]),
});

const SourceBadge = ({ source }: { source: Source }) => (
  <Badge tone={SOURCES[source][1]}>{SOURCES[source][0]}</Badge>
);

const COLUMNS: Column<UsageRequest>[] = [
  { header: 'Model', cell: ({ model }) => <span title={model}>{model}</span> },
  {
    header: 'Ended',
    width: 160,
    wideOnly: true,
    cell: ({ created_at }) => formatDateTime(created_at),
  },
  count('Input', 'input_tokens'),
  count('Cache read', 'cache_read_tokens'),
  count('Cache write', 'cache_write_tokens'),
  count('Output', 'output_tokens'),
  {
    header: 'Tokens are',
    width: 76,
    wideOnly: true,
    cell: (row) => <SourceBadge source={row.usage_source} />,
  },
  {
    header: 'Cost',
    width: 64,
    align: 'end',
    cell: ({ cost_nano_usd }) => formatCost(cost_nano_usd),
  },
  { header: 'Cost is', width: 76, cell: ({ cost_source }) => <SourceBadge source={cost_source} /> },
];

function Totals({ days }: { days: UsageTotal[] }) {
  /** Null if no day knows it. */
  const sum = (key: Amount | 'cost_nano_usd' | `requests_without_${'usage' | 'cost'}`) =>
    days.reduce<number | null>(
      (total, day) => (day[key] === null ? total : (total ?? 0) + day[key]),
      null,
    );

  function provenance(of: 'usage' | 'cost', estimate: string) {
    const missing = sum(`requests_without_${of}`);
    if (missing) return `Unknown for ${plural(missing, 'request')}`;
    const isReported = days.every((day) => day[`${of}_source`] === 'provider_reported');
    return isReported ? 'From the provider' : estimate;
  }

  const tokens = provenance('usage', 'Partly estimated');
  return (
    <div className="usage-totals">
      <Stats>
        <Stat
          label="Cost"
          value={formatCost(sum('cost_nano_usd'))}
          note={provenance('cost', 'Estimated from prices')}
        />
        <Stat label="Input tokens" value={formatCount(sum('input_tokens'))} note={tokens} />
        <Stat label="Output tokens" value={formatCount(sum('output_tokens'))} note={tokens} />
        <Stat
          label="Read from a cache"
          value={formatCount(sum('cache_read_tokens'))}
          note={`${formatCount(sum('cache_write_tokens'))} written to it`}
        />
      </Stats>
    </div>
  );
}

export function Usage({ session: { id }, log }: PanelProps) {
  // Requests end within a turn, which the change stream does not tell of.
  const latest = log.events.findLast(({ type }) => type === 'span.model_request_end')?.seq;
  const read = { on: [], keepPrevious: true };
  const days = useLive({
    ...read,
    key: ['usage', id, latest],
    fetch: () => client.usage.report({ session_id: id, limit: 1000 }).all(),
  });
  const requests = usePaged({
    ...read,
    key: ['usage', 'requests', id, latest],
    fetch: (paging) => client.usage.requests({ ...paging, session_id: id }),
  });

  return (
    <div className="debug-panel" tabIndex={0}>
      {days.data?.[0] && <Totals days={days.data} />}
      <PagedTable
        label="Model requests"
        query={requests}
        columns={COLUMNS}
        empty={<Empty icon={Coins} title="No model request has been recorded" />}
      />
    </div>
  );
}
