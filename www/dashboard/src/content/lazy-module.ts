import { createStore } from '@/lib/store';

/** Code that only improves what is shown, so nothing waits for it, and it may fail to come. */
export function lazyModule<T>(fetchModule: () => Promise<T>) {
  const store = createStore<T | undefined>(undefined);
  return {
    load: () => void (store.get() ?? fetchModule().then(store.set, () => {})),
    useModule: store.useValue,
  };
}
