import { type ReactNode, useEffect, useMemo } from 'react';
import { lazyModule } from './lazy-module';
import './highlight.css';

/** Some grammars take quadratic time, so text beyond these limits stays plain. */
const MAX_CHARACTERS = 50_000;
const MAX_LINE_CHARACTERS = 2000;

const grammars = lazyModule(() => import('./highlighter'));

/** One node for each line of `code`: plain at first, and coloured once the grammars have loaded. */
export function useHighlighted(code: string, language?: string): ReactNode[] {
  const highlighter = grammars.useModule();
  useEffect(() => {
    if (language) grammars.load();
  }, [language]);

  return useMemo(() => {
    const plain = code.split('\n');
    const isTame =
      code.length <= MAX_CHARACTERS && plain.every((line) => line.length <= MAX_LINE_CHARACTERS);
    const lines = language && isTame ? highlighter?.highlight(code, language) : undefined;
    if (!lines) return plain;
    return lines.map((pieces) =>
      pieces.map(({ text, className }, index) =>
        className ? (
          <span key={index} className={className}>
            {text}
          </span>
        ) : (
          text
        ),
      ),
    );
  }, [code, language, highlighter]);
}

/** Grammars are also known by the extensions of their files. */
export const languageOfPath = (path: string): string | undefined =>
  /[^./]+$/.exec(path.slice(-32))?.[0].toLowerCase();
