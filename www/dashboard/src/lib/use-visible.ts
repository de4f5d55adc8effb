import { useSyncExternalStore } from 'react';

function subscribe(listener: () => void) {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

/** A browser has six connections to a host for all its tabs, so hold a stream only while shown. */
export const useVisible = () => useSyncExternalStore(subscribe, () => !document.hidden);
