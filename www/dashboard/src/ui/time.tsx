import { formatDateTime, formatRelative } from '@/lib/format';
import { createStore } from '@/lib/store';

const TICK_MS = 30_000;
const clock = createStore(Date.now());
setInterval(() => clock.set(Date.now()), TICK_MS);

/** How long ago, or how soon. The exact time is in its tooltip. */
export function Time({ value }: { value: string }) {
  return (
    <time dateTime={value} title={formatDateTime(value)}>
      {formatRelative(value, clock.useValue())}
    </time>
  );
}
