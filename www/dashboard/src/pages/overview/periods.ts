import type { Activity } from 'managed-agents/sdk';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

const hours = new Intl.DateTimeFormat(undefined, { hour: 'numeric', minute: '2-digit' });
// The server's days are those of UTC.
const days = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  timeZone: 'UTC',
});

export const RANGES = [
  { value: '24h', label: '24 hours', interval: 'hour', count: 24, stepMs: HOUR_MS, dates: hours },
  { value: '7d', label: '7 days', interval: 'day', count: 7, stepMs: DAY_MS, dates: days },
  { value: '30d', label: '30 days', interval: 'day', count: 30, stepMs: DAY_MS, dates: days },
] as const;

type Range = (typeof RANGES)[number];
type Figure = Exclude<keyof Activity, 'id' | 'type' | 'start'>;

/** Gives any figure's sum over some time. */
export type Sums = (figure: Figure) => number;

export const sumsOf =
  (rows: Activity[]): Sums =>
  (figure) =>
    rows.reduce((sum, row) => sum + row[figure], 0);

/** Every period of the range up to now, oldest first. The server lists only those with a turn. */
export function periodsOf({ count, stepMs, dates }: Range, rows: Activity[], now: number) {
  const first = (Math.floor(now / stepMs) - count + 1) * stepMs;
  return Array.from({ length: count }, (_, index) => {
    const start = first + index * stepMs;
    return {
      label: dates.format(start),
      rows: rows.filter((row) => Date.parse(row.start) === start),
    };
  });
}
