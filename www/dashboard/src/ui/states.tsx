// What stands in for content that is not there: not yet, not at all, or not readable.
import type { UseQueryResult } from '@tanstack/react-query';
import {
  CircleAlert,
  CircleCheck,
  Info,
  SearchX,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf, statusOf } from '@/api/errors';
import type { Tone } from './badge';
import { Button } from './button';
import './states.css';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon aria-hidden />
      </span>
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {action && <div className="row">{action}</div>}
    </div>
  );
}

export function Skeleton({ rows = 4 }: { rows?: number }) {
  return (
    <div className="skeleton" role="status" aria-label="Loading" aria-busy>
      {Array.from({ length: rows }, (_, index) => (
        <span key={index} />
      ))}
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry: () => void }) {
  const isMissing = statusOf(error) === 404;
  return (
    <Empty
      icon={isMissing ? SearchX : TriangleAlert}
      title={isMissing ? 'Not found' : 'This could not be loaded'}
      action={!isMissing && <Button onClick={retry}>Try again</Button>}
    >
      {messageOf(error)}
    </Empty>
  );
}

interface LoadedProps<T> {
  query: Pick<UseQueryResult<T>, 'data' | 'error'> & { refetch: () => unknown };
  children: (data: T) => ReactNode;
}

/** Shows a query's data. It stays through a refresh that fails, unless the thing is gone. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.data !== undefined && statusOf(query.error) !== 404) return children(query.data);
  return query.error ? <Failure error={query.error} retry={() => query.refetch()} /> : <Skeleton />;
}

const NOTICE_ICONS = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = 'neutral', title, action, children }: NoticeProps) {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon aria-hidden />
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
      {action && <div className="row">{action}</div>}
    </div>
  );
}
