import { useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import { client } from '@/api/client';
import { useVisible } from '@/lib/use-visible';
import { SessionLog } from './session-log';

/** The log of a session, live while the tab is shown. */
export function useSessionLog(id: string) {
  const log = useMemo(() => new SessionLog(client, id), [id]);
  const [attempt, setAttempt] = useState(0);
  const isVisible = useVisible();

  useEffect(() => {
    if (!isVisible) return;
    const controller = new AbortController();
    void log.follow(controller.signal);
    return () => controller.abort();
  }, [log, isVisible, attempt]);

  const state = useSyncExternalStore(log.subscribe, log.getState);
  return { ...state, retry: () => setAttempt(attempt + 1) };
}
