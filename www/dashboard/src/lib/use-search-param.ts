import { useSearchParams } from 'wouter';

/** State that is kept in the URL, so that it can be linked to. The fallback is left out of it. */
export function useSearchParam<T extends string = string>(name: string, fallback: NoInfer<T>) {
  const [params, setParams] = useSearchParams();

  function set(value: T) {
    const next = new URLSearchParams(location.search);
    if (value === fallback) next.delete(name);
    else next.set(name, value);
    setParams(next, { replace: true });
  }

  return [(params.get(name) as T | null) ?? fallback, set] as const;
}
