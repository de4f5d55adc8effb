// Dialogs that are opened from a handler, so that pages need no state for them.
import { Fragment, type ReactNode } from 'react';
import { createStore } from '@/lib/store';

const overlay = createStore<{ id: number; content: ReactNode } | null>(null);
let lastId = 0;

addEventListener('popstate', () => overlay.set(null));

/** Shows what `render` returns, in the place of any other dialog, until it calls `close`. */
export function openDialog(render: (close: () => void) => ReactNode) {
  const id = ++lastId;
  overlay.set({ id, content: render(() => overlay.get()?.id === id && overlay.set(null)) });
}

export function Overlay() {
  const current = overlay.useValue();
  return <Fragment key={current?.id}>{current?.content}</Fragment>;
}
