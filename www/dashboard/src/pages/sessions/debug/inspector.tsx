// A list whose chosen row is shown in a pane beside it.
import { X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode } from 'react';
import { useShortcut } from '@/lib/use-shortcut';
import { IconButton } from '@/ui/button';

const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

function stepThroughRows(event: KeyboardEvent<HTMLElement>) {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('.debug-row')];
  const index = rows.indexOf(event.target as HTMLElement);
  const step = STEPS[event.key];
  if (index < 0 || !step || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  rows[index + step]?.focus();
  rows[index + step]?.click();
}

export function Inspector({ children }: { children: ReactNode }) {
  return (
    <div className="inspector" onKeyDown={stepThroughRows}>
      {children}
    </div>
  );
}

export function Pane(props: { title: string; onClose: () => void; children: ReactNode }) {
  useShortcut('escape', props.onClose);
  return (
    <aside className="inspector-pane stack" aria-label="Details" tabIndex={0}>
      <div className="row">
        <h2 className="truncate">{props.title}</h2>
        <IconButton label="Close" icon={X} size="small" className="push" onClick={props.onClose} />
      </div>
      {props.children}
    </aside>
  );
}
