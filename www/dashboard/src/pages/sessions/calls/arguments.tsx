import { CodeBlock, Json } from '@/content/code-block';
import { Diff } from '@/content/diff';
import { revealInvisible } from '@/content/text';
import { languageOfPath } from '@/content/use-highlighted';
import { type CallRequest, textArgument } from './describe';

/** The language of a text argument of a built-in tool. */
export function languageOf({ input }: CallRequest, argument: string) {
  if (argument === 'command') return 'bash';
  const isFileText = ['content', 'old_string', 'new_string'].includes(argument);
  return isFileText ? languageOfPath(textArgument(input.file_path)) : undefined;
}

/** The arguments that read best as code, and how they are drawn. */
function mainPart(call: CallRequest, lines: number) {
  const text = (argument: string) => textArgument(call.input[argument]);
  const code = (argument: string) => (
    <CodeBlock code={text(argument)} language={languageOf(call, argument)} lines={lines} />
  );
  if (call.name === 'bash' && text('command')) return { names: ['command'], node: code('command') };
  if (call.name === 'write' && text('content'))
    return { names: ['content'], node: code('content') };
  if (call.name !== 'edit') return undefined;
  const language = languageOf(call, 'new_string');
  return {
    names: ['old_string', 'new_string'],
    node: <Diff before={text('old_string')} after={text('new_string')} language={language} />,
  };
}

interface ArgumentsProps {
  call: CallRequest;
  /** Those that the reader has already seen whole. */
  except?: string[];
  lines: number;
}

export function Arguments({ call, except = [], lines }: ArgumentsProps) {
  if (call.isCustom) return <Json value={call.input} lines={lines} />;
  const main = except.includes('command') ? undefined : mainPart(call, lines);
  const others = Object.entries(call.input).filter(
    ([name]) => !except.includes(name) && !main?.names.includes(name),
  );
  return (
    <>
      {others.length > 0 && (
        <dl className="call-arguments mono">
          {others.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{revealInvisible(textArgument(value) || JSON.stringify(value))}</dd>
            </div>
          ))}
        </dl>
      )}
      {main?.node}
    </>
  );
}
