import { useEffect, useEffectEvent } from 'react';

const SEQUENCE_MS = 1500;
const TAKES_KEYS =
  'input, textarea, [contenteditable], [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=combobox]';

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

/** What the latest key completed, such as `mod+k`, `c` or `g s`. */
let typed = { keys: '', at: 0 };

addEventListener(
  'keydown',
  (event) => {
    // A browser that fills in a form sends events without a key.
    const key = (event.key as string | undefined)?.toLowerCase() ?? '';
    const continues = typed.keys === 'g' && event.timeStamp - typed.at < SEQUENCE_MS;
    const isText = event.altKey || (event.target as Element).closest(TAKES_KEYS);
    let keys = continues ? `g ${key}` : key;
    if (event.metaKey || event.ctrlKey) keys = `mod+${key}`;
    else if (isText) keys = '';
    typed = { keys, at: event.timeStamp };
  },
  { capture: true },
);

/** `keys` is `c`, `g s` or `mod+k`. Only those with `mod` work in a field or a popup. */
export function useShortcut(keys: string | undefined, run: (event: KeyboardEvent) => unknown) {
  const onMatch = useEffectEvent(run);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (typed.keys !== keys) return;
      event.preventDefault();
      onMatch(event);
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [keys]);
}
