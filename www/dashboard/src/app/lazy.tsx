import { useEffect, useState, type ComponentType, type ReactNode } from 'react';
import { Skeleton } from '@/ui/states';

/** A page, or a part of one, that is fetched when first shown. React's own holds it back for 300 ms. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  placeholder: ReactNode = <Skeleton />,
) {
  let loaded: { Page?: ComponentType<Props>; error?: Error } = {};

  return function LazyPage(props: Props) {
    const [{ Page, error }, setOutcome] = useState(loaded);

    useEffect(() => {
      load().then(
        (module) => setOutcome(loaded.Page ? loaded : (loaded = { Page: module.default })),
        (cause: Error) => setOutcome({ error: cause }),
      );
    }, []);

    if (error) throw error;
    return Page ? <Page {...props} /> : placeholder;
  };
}
