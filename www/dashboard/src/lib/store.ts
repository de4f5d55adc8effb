import { useSyncExternalStore } from 'react';

/** A value that lives outside React, and that components can follow. */
export function createStore<T>(initial: T) {
  let value = initial;
  const listeners = new Set<() => void>();
  const get = () => value;

  function subscribe(listener: () => void) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  function set(next: T) {
    value = next;
    for (const listener of listeners) listener();
  }

  function useValue() {
    return useSyncExternalStore(subscribe, get);
  }

  return { get, set, useValue };
}
