import { parse } from 'papaparse';
import { useMemo } from 'react';
import { revealInvisible } from './text';
import './markdown.css';

const MOST_ROWS = 200;
const MOST_COLUMNS = 50;

interface Props {
  text: string;
  /** The text is only the start of the file, so its last row may be cut. */
  isPartial: boolean;
}

/** The first rows of values that commas, semicolons or tabs separate. */
export function CsvTable({ text, isPartial }: Props) {
  const { data, meta } = useMemo(
    () => parse(text, { preview: MOST_ROWS + 1, skipEmptyLines: true }),
    [text],
  );
  const isLastCut = isPartial && !meta.truncated && data.length > 1;
  const [head = [], ...rows] = isLastCut ? data.slice(0, -1) : data;
  const width = Math.max(...data.map((row) => row.length));
  const cells = (row: string[], Cell: 'th' | 'td') =>
    Array.from({ length: Math.min(width, MOST_COLUMNS) }, (_, index) => (
      <Cell key={index}>{revealInvisible(row[index] ?? '')}</Cell>
    ));

  return (
    <>
      <div className="markdown-table" tabIndex={0}>
        <table>
          <thead>
            <tr>{cells(head, 'th')}</tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>{cells(row, 'td')}</tr>
            ))}
          </tbody>
        </table>
      </div>
      {(meta.truncated || isPartial) && <p className="muted">The first {rows.length} rows.</p>}
      {width > MOST_COLUMNS && <p className="muted">The first {MOST_COLUMNS} columns.</p>}
    </>
  );
}
