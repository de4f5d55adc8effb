import type { ComponentProps } from 'react';
import { useHighlighted } from './use-highlighted';
import './code-editor.css';

interface CodeEditorProps extends Omit<ComponentProps<'textarea'>, 'onChange'> {
  label: string;
  value: string;
  onChange: (value: string) => void;
  language?: string;
  invalid?: boolean;
}

/**
 * A transparent text area over its own text in colour. Editing, undo and assistive technology
 * remain the browser's. It grows with its text, from `rows` lines.
 */
export function CodeEditor(props: CodeEditorProps) {
  const { label, value, onChange, language, invalid, rows = 3, ...textarea } = props;
  // A text area knows only \n, which must not change the line ends of a file that has \r\n.
  const text = value.replaceAll('\r\n', '\n');
  const lineEnd = text !== value && !/(?<!\r)\n/.test(value) ? '\r\n' : '\n';
  const lines = useHighlighted(text, language);
  return (
    <div className="input code-editor mono" data-invalid={invalid || undefined}>
      <div aria-hidden style={{ minHeight: `${rows}lh` }}>
        {lines.map((line, index) => (
          <div key={index}>{line}</div>
        ))}
      </div>
      <textarea
        {...textarea}
        aria-label={label}
        aria-invalid={invalid}
        autoCapitalize="off"
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={(event) => onChange(event.target.value.replaceAll('\n', lineEnd))}
      />
    </div>
  );
}
