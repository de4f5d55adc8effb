import { ChevronRight } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { Link } from 'wouter';
import './page.css';

interface PageProps {
  title: string;
  /** The list that a detail page belongs to. */
  parent?: { title: string; href: string };
  /** Beside the title. */
  status?: ReactNode;
  actions?: ReactNode;
  /** A second bar that stays in place, for tabs and filters. */
  toolbar?: ReactNode;
  /** `flush` runs from edge to edge, for a table. `fill` also leaves scrolling to its children. */
  layout?: 'wide' | 'narrow' | 'flush' | 'fill';
  children: ReactNode;
}

export function Page({ title, parent, status, actions, toolbar, layout, children }: PageProps) {
  return (
    <>
      <title>{`${title} · Managed Agents`}</title>
      <header className="page-header">
        {parent && (
          <span className="page-parent wide-only">
            <Link href={parent.href}>{parent.title}</Link>
            <ChevronRight aria-hidden />
          </span>
        )}
        <h1 className="truncate">{title}</h1>
        {status}
        <div className="page-actions">{actions}</div>
      </header>
      {toolbar && <div className="page-toolbar">{toolbar}</div>}
      <div
        className="page-body"
        data-layout={layout ?? 'wide'}
        tabIndex={layout === 'fill' ? undefined : 0}
      >
        {children}
      </div>
    </>
  );
}

interface SectionProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, description, actions, children }: SectionProps) {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <header>
        <div>
          <h2 id={id}>{title}</h2>
          {description && <p className="muted">{description}</p>}
        </div>
        {actions && <div className="page-actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** A bordered box. Leave `padded` off for a table. */
export function Card({ padded, children }: { padded?: boolean; children: ReactNode }) {
  return <div className={padded ? 'card card-padded stack' : 'card'}>{children}</div>;
}

/** Names and their values. Those without a value are left out. */
export function Properties({ items }: { items: Record<string, ReactNode> }) {
  return (
    <dl className="properties">
      {Object.entries(items)
        .filter(([, value]) => Boolean(value) || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
