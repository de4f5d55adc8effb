import type { ReactNode } from 'react';
import './badge.css';

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}

/** A state, as a dot and its name. The dot of one that is `active` pulses. */
export function Status(props: { tone: Tone; active?: boolean; children?: ReactNode }) {
  return (
    <span className="status" data-tone={props.tone} data-active={props.active || undefined}>
      {props.children}
    </span>
  );
}
