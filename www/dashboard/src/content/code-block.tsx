import { Fragment, useMemo } from 'react';
import { CopyButton } from '@/ui/copy';
import { Clipped } from './clipped';
import { cleanOutput, revealInvisible } from './text';
import { useHighlighted } from './use-highlighted';
import './code.css';

const CHARACTERS_A_LINE = 200;

function Lines({ code, language }: { code: string; language?: string }) {
  const lines = useHighlighted(code, language);
  const isPlain = typeof lines[0] === 'string';
  return (
    <pre>
      {isPlain
        ? code
        : lines.map((line, index) => (
            <Fragment key={index}>
              {index > 0 && '\n'}
              {line}
            </Fragment>
          ))}
    </pre>
  );
}

interface CodeBlockProps {
  code: string;
  language?: string;
  /** How many show before the rest has to be asked for. */
  lines?: number;
}

export function CodeBlock({ code, language, lines = 60 }: CodeBlockProps) {
  const text = useMemo(() => revealInvisible(code.replace(/\r?\n$/, '')), [code]);
  return (
    <div className="code">
      <CopyButton text={code} />
      <Clipped text={text} limits={{ lines, characters: lines * CHARACTERS_A_LINE }}>
        {(shown) => <Lines code={shown} language={language} />}
      </Clipped>
    </div>
  );
}

export function Json({ value, lines }: { value: unknown; lines?: number }) {
  const code = useMemo(() => JSON.stringify(value, null, 2), [value]);
  return <CodeBlock code={code} language="json" lines={lines} />;
}

/** What a program printed. */
export function Output({ code, ...block }: CodeBlockProps) {
  return <CodeBlock code={useMemo(() => cleanOutput(code), [code])} {...block} />;
}
