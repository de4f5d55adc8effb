import { memo } from 'react';
import { Clipped } from './clipped';
import { renderMarkdown } from './markdown-tree';
import { cleanOutput } from './text';
import './markdown.css';

const LIMITS = { lines: 1000, characters: 50_000 };

/** Text from a model. It can format itself, but cannot run or load anything. */
export const Markdown = memo(({ text }: { text: string }) => (
  <Clipped text={cleanOutput(text)} limits={LIMITS}>
    {(shown) => <div className="markdown">{renderMarkdown(shown)}</div>}
  </Clipped>
));
