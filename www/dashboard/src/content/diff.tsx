import { useMemo, useState } from 'react';
import { plural } from '@/lib/format';
import { diffLines, linesOf } from './hunks';
import { revealInvisible } from './text';
import { useHighlighted } from './use-highlighted';
import './code.css';
import './diff.css';

const SHOWN_LINES = 80;
const SHOWN_CHARACTERS = 2000;

interface DiffProps {
  before: string;
  after: string;
  language?: string;
}

export function Diff({ language, ...texts }: DiffProps) {
  const [isWhole, setWhole] = useState(false);
  const [before = [], after = []] = useMemo(
    () => [texts.before, texts.after].map((text) => linesOf(revealInvisible(text))),
    [texts.before, texts.after],
  );
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  const cut = (side: string[]) =>
    side.map((line) => (isWhole ? line : line.slice(0, SHOWN_CHARACTERS))).join('\n');
  const oldLines = useHighlighted(cut(before), language);
  const newLines = useHighlighted(cut(after), language);
  const isLong =
    lines.length > SHOWN_LINES ||
    [before, after].some((side) => side.some((line) => line.length > SHOWN_CHARACTERS));

  return (
    <div className="code">
      <div className="diff mono">
        {(isWhole ? lines : lines.slice(0, SHOWN_LINES)).map((line, index) => {
          if (line.kind === 'added') return <ins key={index}>{newLines[line.after]}</ins>;
          if (line.kind === 'removed') return <del key={index}>{oldLines[line.before]}</del>;
          if (line.kind === 'same') return <span key={index}>{newLines[line.after]}</span>;
          return <small key={index}>{plural(line.count, 'unchanged line')}</small>;
        })}
      </div>
      {isLong && (
        <button
          type="button"
          className="clipped-toggle"
          aria-expanded={isWhole}
          onClick={() => setWhole(!isWhole)}
        >
          {isWhole ? 'Show less' : 'Show the whole change'}
        </button>
      )}
    </div>
  );
}
