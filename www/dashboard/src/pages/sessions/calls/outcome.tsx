import { Blocks } from '@/content/blocks';
import { CodeBlock, Output } from '@/content/code-block';
import { cleanOutput } from '@/content/text';
import { languageOfPath } from '@/content/use-highlighted';
import type { Call } from '../log/calls';
import { textArgument } from './describe';

const LINES = 12;

/** What a call has printed so far, or its result. */
export function Outcome({ call }: { call: Call }) {
  const { name, input, state, live, result, denyMessage } = call;
  if (live) {
    const end = cleanOutput(live.text).trimEnd().split('\n').slice(-LINES).join('\n');
    return <CodeBlock code={end} />;
  }
  if (denyMessage) return <p className="call-remark">Reason: {denyMessage}</p>;
  if (!result) return null;
  if (result.every((block) => block.type === 'text' && !block.text.trim()))
    return <p className="call-remark">No output</p>;

  const isFile = name === 'read' && state === 'done';
  const language = isFile ? languageOfPath(textArgument(input.file_path)) : undefined;
  return (
    <Blocks content={result}>
      {(text) => <Output code={text} language={language} lines={LINES} />}
    </Blocks>
  );
}
