import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { createStore } from '@/lib/store';
import { IconButton } from './button';
import { Transfers } from './transfers';
import './toast.css';

interface Toast {
  text: string;
  tone: 'success' | 'danger';
}

const SHOWN_MS = { success: 4000, danger: 12_000 };
const toasts = createStore<Toast[]>([]);
const dismiss = (gone: Toast) => toasts.set(toasts.get().filter((shown) => shown !== gone));

export function toast(text: string, tone: Toast['tone'] = 'success') {
  const added = { text, tone };
  toasts.set([...toasts.get().filter((shown) => shown.text !== text), added]);
  setTimeout(() => dismiss(added), SHOWN_MS[tone]);
}

export function Toasts() {
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      <Transfers />
      {toasts.useValue().map((shown) => (
        <div key={shown.text} className="toast" data-tone={shown.tone}>
          {shown.tone === 'success' ? <CircleCheck aria-hidden /> : <CircleAlert aria-hidden />}
          <p>{shown.text}</p>
          <IconButton label="Dismiss" icon={X} size="small" onClick={() => dismiss(shown)} />
        </div>
      ))}
    </section>
  );
}
