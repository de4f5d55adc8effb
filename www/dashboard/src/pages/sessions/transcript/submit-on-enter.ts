import type { KeyboardEvent } from 'react';

/** For a text area in a form. Shift makes a new line, and an input method keeps its own Enter. */
export function submitOnEnter(event: KeyboardEvent<HTMLElement>) {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.closest('form')?.requestSubmit();
}
