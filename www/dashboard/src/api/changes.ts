// The one stream that keeps every page current.
import type { Query } from '@tanstack/react-query';
import type { ConnectionState } from 'managed-agents/sdk';
import { useEffect } from 'react';
import { createStore } from '@/lib/store';
import { useVisible } from '@/lib/use-visible';
import { client } from './client';
import { queryClient, recheckSignIn, type Topic } from './queries';

const THROTTLE_MS = 250;
const REFUSED_RETRY_MS = 3000;
const OFFLINE_AFTER_MS = 1500;
const EVERYTHING = '*';

const connection = createStore<'connecting' | 'live' | 'offline'>('connecting');
const changed = new Set<Topic>();
let isRefreshing = false;
let offlineTimer: number | undefined;
let lastSeq: number | undefined;

export const useConnection = connection.useValue;

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function refresh(topics: Set<Topic>) {
  const predicate = (query: Query) =>
    topics.has(EVERYTHING) ||
    ((query.meta?.on ?? []) as Topic[]).some((topic) => topics.has(topic));
  const keepReading = { cancelRefetch: false };
  // A read that is under way may have begun before the change, so another has to follow it.
  await queryClient.refetchQueries({ predicate, fetchStatus: 'fetching' }, keepReading);
  await queryClient.invalidateQueries({ predicate }, keepReading);
}

/** The first change shows at once. Those that follow are gathered, and the last is never lost. */
async function announce(...topics: Topic[]) {
  for (const topic of topics) changed.add(topic);
  if (isRefreshing) return;
  isRefreshing = true;
  while (changed.size) {
    const batch = new Set(changed);
    changed.clear();
    await refresh(batch);
    await pause(THROTTLE_MS);
  }
  isRefreshing = false;
}

/** A connection that comes straight back is not worth a warning. */
function onLost() {
  offlineTimer ??= setTimeout(() => connection.set('offline'), OFFLINE_AFTER_MS);
}

function onState(state: ConnectionState) {
  if (state === 'reconnecting') onLost();
  if (state !== 'open') return;
  // Reads may have failed meanwhile, and a restart changes things that no event tells of.
  if (offlineTimer) void announce(EVERYTHING);
  clearTimeout(offlineTimer);
  offlineTimer = undefined;
  connection.set('live');
}

async function follow(signal: AbortSignal) {
  while (!signal.aborted) {
    try {
      for await (const event of client.changes.stream({ lastEventId: lastSeq, signal, onState })) {
        lastSeq = event.seq;
        if (event.type === 'resync') void announce(EVERYTHING);
        else void announce(event.resource, `${event.resource}:${event.id}`);
      }
    } catch {
      if (signal.aborted) return;
      onLost();
      recheckSignIn();
      await pause(REFUSED_RETRY_MS);
    }
  }
}

/** Follows changes while the tab is shown, and catches up when it is shown again. */
export function useChanges() {
  const isVisible = useVisible();

  useEffect(() => {
    if (!isVisible) return;
    const controller = new AbortController();
    void follow(controller.signal);
    return () => controller.abort();
  }, [isVisible]);
}
