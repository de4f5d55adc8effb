// Uploads and downloads that are under way. They go on from page to page, and show among the toasts.
import { ArrowDownToLine, ArrowUpFromLine, X } from 'lucide-react';
import type { OnProgress } from 'managed-agents/sdk';
import { formatBytes } from '@/lib/format';
import { createStore } from '@/lib/store';
import { IconButton } from './button';
import './transfers.css';

interface Transfer {
  id: number;
  direction: 'Uploading' | 'Downloading';
  name: string;
  bytes: number;
  total?: number;
  cancel: () => void;
}

const MOST_SHOWN = 4;
const transfers = createStore<Transfer[]>([]);
let lastId = 0;

const askBeforeLeaving = (event: Event) => event.preventDefault();

/** Shows the progress of `run`, which passes its options to the SDK. Undefined if it is cancelled. */
export async function track<T>(
  direction: Transfer['direction'],
  name: string,
  run: (options: { signal: AbortSignal; onProgress: OnProgress }) => Promise<T>,
): Promise<T | undefined> {
  const id = ++lastId;
  const stop = new AbortController();
  const onProgress: OnProgress = (bytes, total) =>
    transfers.set(transfers.get().map((one) => (one.id === id ? { ...one, bytes, total } : one)));

  transfers.set([
    ...transfers.get(),
    { id, direction, name, bytes: 0, cancel: () => stop.abort() },
  ]);
  addEventListener('beforeunload', askBeforeLeaving);
  try {
    // One that still waits its turn has not noticed yet.
    const cancelled = new Promise((resolve) => (stop.signal.onabort = resolve)).then(
      () => undefined,
    );
    return await Promise.race([cancelled, run({ signal: stop.signal, onProgress })]);
  } catch (error) {
    if (stop.signal.aborted) return undefined;
    throw error;
  } finally {
    transfers.set(transfers.get().filter((one) => one.id !== id));
    if (!transfers.get().length) removeEventListener('beforeunload', askBeforeLeaving);
  }
}

function Row({ direction, name, bytes, total, cancel }: Transfer) {
  const Icon = direction === 'Uploading' ? ArrowUpFromLine : ArrowDownToLine;
  return (
    <div className="toast transfer" data-tone="accent">
      <Icon aria-hidden />
      <div className="transfer-state">
        <span className="truncate">{name}</span>
        <span className="muted" aria-hidden>
          {formatBytes(bytes)}
          {total ? ` of ${formatBytes(total)}` : ''}
        </span>
        <progress aria-label={`${direction} ${name}`} value={total ? bytes / total : 0} />
      </div>
      <IconButton label={`Cancel ${name}`} icon={X} size="small" onClick={cancel} />
    </div>
  );
}

export function Transfers() {
  const all = transfers.useValue();
  const rest = all.slice(MOST_SHOWN);
  return (
    <>
      {all.slice(0, MOST_SHOWN).map((one) => (
        <Row key={one.id} {...one} />
      ))}
      {rest.length > 0 && (
        <div className="toast">
          <p className="muted">and {rest.length} more</p>
          <IconButton
            label="Cancel all"
            icon={X}
            size="small"
            onClick={() => all.forEach((one) => one.cancel())}
          />
        </div>
      )}
    </>
  );
}
