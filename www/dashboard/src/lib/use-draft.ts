import { useRef, useState } from 'react';

const PREFIX = 'draft:';

export function forgetDrafts() {
  for (const key of Object.keys(localStorage))
    if (key.startsWith(PREFIX)) localStorage.removeItem(key);
}

/**
 * What the user has written and not yet sent, which outlasts a reload. `undefined` removes it.
 * The third result reads the newest value, for a callback that was made earlier. `id` must not change.
 */
export function useDraft<T>(id: string) {
  const key = PREFIX + id;
  const [draft, setState] = useState<T | undefined>(
    () => (JSON.parse(localStorage.getItem(key) ?? 'null') as T | null) ?? undefined,
  );
  const newest = useRef(draft);

  function setDraft(value: T | undefined) {
    newest.current = value;
    setState(value);
    localStorage.removeItem(key);
    try {
      if (value) localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // A draft that is too large to keep can still be sent.
    }
  }

  return [draft, setDraft, () => newest.current] as const;
}
