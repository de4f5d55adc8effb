import type { Activity as Period } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { formatCost, formatCount, formatDuration } from '@/lib/format';
import { useSearchParam } from '@/lib/use-search-param';
import { Card, Section } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { Segmented } from '@/ui/tabs';
import { BarChart } from './bar-chart';
import { periodsOf, RANGES, sumsOf, type Sums } from './periods';

const perTurn = (sum: Sums, total: number) => total / (sum('turns') || 1);

interface Chart {
  title: string;
  format: (value: number) => string;
  /** Stacked from the bottom. */
  series: { name: string; color: string; of: (sum: Sums) => number }[];
}

const CHARTS: Chart[] = [
  {
    title: 'Cost',
    format: formatCost,
    series: [{ name: 'Cost', color: 'var(--chart-1)', of: (sum) => sum('cost_nano_usd') }],
  },
  {
    title: 'Tokens',
    format: formatCount,
    series: [
      { name: 'Input', color: 'var(--chart-1)', of: (sum) => sum('input_tokens') },
      { name: 'Output', color: 'var(--chart-2)', of: (sum) => sum('output_tokens') },
    ],
  },
  {
    title: 'Errors',
    format: formatCount,
    series: [
      { name: 'Turns', color: 'var(--chart-danger)', of: (sum) => sum('failed_turns') },
      {
        name: 'Model requests',
        color: 'var(--chart-3)',
        of: (sum) => sum('failed_model_requests'),
      },
    ],
  },
  {
    title: 'Latency of a turn',
    format: (ms) => formatDuration(ms || null),
    series: [
      { name: 'Model', color: 'var(--chart-1)', of: (sum) => perTurn(sum, sum('model_ms')) },
      { name: 'Tools', color: 'var(--chart-2)', of: (sum) => perTurn(sum, sum('tool_ms')) },
      { name: 'Queue', color: 'var(--chart-3)', of: (sum) => perTurn(sum, sum('queued_ms')) },
    ],
  },
];

export function Activity() {
  const [chosen, choose] = useSearchParam('range', RANGES[0].value);
  const range = RANGES.find(({ value }) => value === chosen) ?? RANGES[0];
  const activity = useLive({
    key: ['activity', range.value],
    on: ['session'],
    keepPrevious: true,
    async fetch() {
      const { data } = await client.activity.list({ interval: range.interval, limit: range.count });
      return periodsOf(range, data, Date.now());
    },
  });

  return (
    <Section
      title="Activity"
      actions={<Segmented label="Period" options={RANGES} value={range.value} onChange={choose} />}
    >
      <Loaded query={activity}>
        {(periods) => (
          <div className="overview-pair">
            {CHARTS.map((chart) => {
              const valuesOf = (rows: Period[]) => chart.series.map(({ of }) => of(sumsOf(rows)));
              return (
                <Card key={chart.title} padded>
                  <BarChart
                    {...chart}
                    overall={valuesOf(periods.flatMap(({ rows }) => rows))}
                    bars={periods.map(({ label, rows }) => ({ label, values: valuesOf(rows) }))}
                  />
                </Card>
              );
            })}
          </div>
        )}
      </Loaded>
    </Section>
  );
}
