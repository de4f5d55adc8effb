import type { KeyboardEvent, ReactNode } from 'react';
import { Link } from 'wouter';
import type { PagedQuery } from '@/api/queries';
import { Button } from './button';
import { Loaded } from './states';
import './table.css';

export interface Column<T> {
  header: string;
  cell: (row: T) => ReactNode;
  /** In pixels. Columns without one share what is left. */
  width?: number;
  align?: 'end';
  /** Left out where the page is narrow. */
  wideOnly?: boolean;
}

interface TableProps<T> {
  label: string;
  columns: Column<T>[];
  rows: T[];
  /** By default, a row's `id`. */
  rowKey?: (row: T) => string;
  /** Where a click on the row leads. The first cell is the link, so it must hold no other. */
  href?: (row: T) => string;
  /** A last cell, usually an ActionMenu. */
  actions?: (row: T) => ReactNode;
  empty?: ReactNode;
}

const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

function moveBetweenRows(event: KeyboardEvent<HTMLElement>) {
  const step = STEPS[event.key];
  if (!step || event.ctrlKey || event.metaKey) return;
  const links = [...event.currentTarget.querySelectorAll<HTMLElement>('.row-link')];
  const index = links.indexOf(event.target as HTMLElement);
  if (index < 0) return;
  event.preventDefault();
  links[index + step]?.focus();
}

const cellProps = <T,>({ align, wideOnly }: Column<T>) => ({
  'data-align': align,
  className: wideOnly ? 'wide-only' : undefined,
});

export function Table<T>({ label, columns, rows, rowKey, href, actions, empty }: TableProps<T>) {
  if (!rows.length && empty) return empty;
  return (
    <table className="table" aria-label={label} onKeyDown={moveBetweenRows}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column.header} style={{ width: column.width }} {...cellProps(column)}>
              {column.header}
            </th>
          ))}
          {actions && (
            <th className="table-actions">
              <span className="visually-hidden">Actions</span>
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={rowKey ? rowKey(row) : (row as { id: string }).id}>
            {columns.map((column, index) => (
              <td key={column.header} {...cellProps(column)}>
                {href && index === 0 ? (
                  <Link href={href(row)} className="row-link">
                    {column.cell(row)}
                  </Link>
                ) : (
                  column.cell(row)
                )}
              </td>
            ))}
            {actions && <td className="table-actions">{actions(row)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The table of a usePaged() query, with its loading, failed and empty states and its next page. */
export function PagedTable<T>({
  query,
  ...table
}: Omit<TableProps<T>, 'rows'> & { query: PagedQuery<T> }) {
  return (
    <Loaded query={query}>
      {(rows) => (
        <>
          <Table rows={rows} {...table} />
          {query.hasNextPage && (
            <div className="table-more">
              <Button
                size="small"
                busy={query.isFetchingNextPage}
                onClick={() => void query.fetchNextPage()}
              >
                Show more
              </Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
