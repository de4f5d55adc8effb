import type { ReactNode } from 'react';
import './stats.css';

export const Stats = ({ children }: { children: ReactNode }) => (
  <dl className="stats">{children}</dl>
);

export function Stat({
  label,
  value,
  note,
}: {
  label: string;
  value: ReactNode;
  note?: ReactNode;
}) {
  return (
    <div>
      <dt>{label}</dt>
      <dd className="stat-value">{value}</dd>
      <dd className="muted truncate">{note}</dd>
    </div>
  );
}
