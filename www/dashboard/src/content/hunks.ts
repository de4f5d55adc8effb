import { diffArrays } from 'diff';

export type DiffLine =
  | { kind: 'added'; after: number }
  | { kind: 'removed'; before: number }
  | { kind: 'same'; before: number; after: number }
  | { kind: 'gap'; count: number };

const CONTEXT = 3;
/** The search is quadratic in this. Texts that differ by more show as one replaced by the other. */
const MAX_EDITS = 1000;

export const linesOf = (text: string): string[] =>
  text ? text.replace(/\n$/, '').split('\n') : [];

/** The lines that differ, with some around them. `before` and `after` index the two lists. */
export function diffLines(oldLines: string[], newLines: string[]): DiffLine[] {
  const changes = diffArrays(oldLines, newLines, { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, count: oldLines.length },
    { removed: false, added: true, count: newLines.length },
  ];
  const lines: DiffLine[] = [];
  let before = 0;
  let after = 0;

  for (const [index, { added, removed, count }] of changes.entries()) {
    const head = index === 0 ? 0 : CONTEXT;
    const gap = count - head - (index === changes.length - 1 ? 0 : CONTEXT);
    for (let line = 0; line < count; line++) {
      if (added) lines.push({ kind: 'added', after: after++ });
      else if (removed) lines.push({ kind: 'removed', before: before++ });
      else if (gap < 2 || line < head || line >= head + gap)
        lines.push({ kind: 'same', before: before++, after: after++ });
      else {
        if (line === head) lines.push({ kind: 'gap', count: gap });
        before++;
        after++;
      }
    }
  }
  return lines;
}
