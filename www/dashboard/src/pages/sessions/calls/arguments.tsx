import { Clipped } from '@/content/clipped';
import { CodeBlock, Json } from '@/content/code-block';
import { Diff } from '@/content/diff';
import { revealInvisible } from '@/content/text';
import { languageOfPath } from '@/content/use-highlighted';
import { type CallRequest, describeCall, textArgument } from './describe';

const VALUE_LIMITS = { lines: 8, characters: 1000 };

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
  /** Leaves out an argument that the call's title has shown whole. */
  isUnderTitle?: boolean;
  lines: number;
}

export function Arguments({ call, isUnderTitle, lines }: ArgumentsProps) {
  if (call.isCustom) return <Json value={call.input} lines={lines} />;
  const inTitle = isUnderTitle && describeCall(call).argument;
  const main = inTitle === 'command' ? undefined : mainPart(call, lines);
  const others = Object.entries(call.input).filter(
    ([name]) => name !== inTitle && !main?.names.includes(name),
  );
  return (
    <>
      {others.length > 0 && (
        <dl className="properties call-arguments mono">
          {others.map(([name, value]) => (
            <div key={name}>
              <dt>{revealInvisible(name)}</dt>
              <dd>
                <Clipped text={textArgument(value) || JSON.stringify(value)} limits={VALUE_LIMITS}>
                  {revealInvisible}
                </Clipped>
              </dd>
            </div>
          ))}
        </dl>
      )}
      {main?.node}
    </>
  );
}
