import { type ReactNode, useState } from 'react';
import { clip, type Limits } from './text';
import './code.css';

interface Props {
  text: string;
  limits: Limits;
  /** Draws the part that is shown. */
  children: (shown: string) => ReactNode;
}

/** Shows the beginning of a long text, and the rest on request. */
export function Clipped({ text, limits, children }: Props) {
  const [isWhole, setWhole] = useState(false);
  const start = clip(text, limits);
  const isLong = start.length < text.length;
  return (
    <>
      {children(isWhole ? text : start)}
      {isLong && (
        <button
          type="button"
          className="clipped-toggle"
          aria-expanded={isWhole}
          onClick={() => setWhole(!isWhole)}
        >
          {isWhole ? 'Show less' : `Show all ${sizeOf(text, start, limits)}`}
        </button>
      )}
    </>
  );
}

function sizeOf(text: string, start: string, limits: Limits): string {
  return start.length < limits.characters
    ? `${text.split('\n').length.toLocaleString()} lines`
    : `${text.length.toLocaleString()} characters`;
}
