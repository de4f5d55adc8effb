import { memo } from 'react';
import { Clipped } from './clipped';
import { lazyModule } from './lazy-module';
import { cleanOutput } from './text';
import './markdown.css';

const LIMITS = { lines: 1000, characters: 50_000 };

// Asked for at once, so that it usually comes while the page reads its data.
const parser = lazyModule(() => import('./markdown-tree'));
parser.load();

/** Text from a model. It can format itself, but cannot run or load anything. */
export const Markdown = memo(({ text }: { text: string }) => {
  const render = parser.useModule()?.renderMarkdown;
  return (
    <Clipped text={cleanOutput(text)} limits={LIMITS}>
      {(shown) => (
        <div className="markdown" data-plain={!render || undefined}>
          {render ? render(shown) : shown}
        </div>
      )}
    </Clipped>
  );
});
