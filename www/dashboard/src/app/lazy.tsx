import { useEffect, useState, type ComponentType } from 'react';
import { Skeleton } from '@/ui/states';

/** A page whose code is fetched when it is first shown. React's own would hold it back for 300 ms. */
export function lazy(load: () => Promise<{ default: ComponentType }>) {
  let loaded: { Page?: ComponentType; error?: Error } = {};

  return function LazyPage() {
    const [{ Page, error }, setOutcome] = useState(loaded);

    useEffect(() => {
      load().then(
        (module) => setOutcome(loaded.Page ? loaded : (loaded = { Page: module.default })),
        (cause: Error) => setOutcome({ error: cause }),
      );
    }, []);

    if (error) throw error;
    return Page ? <Page /> : <Skeleton />;
  };
}
