// The grammars, which are large: only useHighlighted() imports this, and only when it has code.
import type { ElementContent, RootContent } from 'hast';
import { common, createLowlight } from 'lowlight';

export interface Piece {
  text: string;
  className?: string;
}

const lowlight = createLowlight(common);

/** The pieces of each line, or nothing for a language that is not known. */
export function highlight(code: string, language: string): Piece[][] | undefined {
  if (!lowlight.registered(language)) return undefined;
  const lines: Piece[][] = [[]];

  function visit(node: RootContent | ElementContent, className?: string): void {
    if (node.type === 'element') {
      const own = (node.properties.className as string[]).join(' ');
      for (const child of node.children) visit(child, own);
    } else if (node.type === 'text') {
      for (const [index, text] of node.value.split('\n').entries()) {
        if (index) lines.push([]);
        if (text) lines.at(-1)?.push({ text, className });
      }
    }
  }

  for (const node of lowlight.highlight(language, code).children) visit(node);
  return lines;
}
