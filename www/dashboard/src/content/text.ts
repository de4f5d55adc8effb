// Makes what a model or a tool wrote fit to be shown.
import stripAnsi from 'strip-ansi';

/** Controls but tabs and line ends, and the marks that hide text or turn it around. */
const INVISIBLE = /(?!\r\n)[^\P{Cc}\t\n]|[\p{Bidi_Control}\u200b\u2060\ufeff\u{e0000}-\u{e007f}]/gu;

/** As a terminal would leave it: without escape codes, and with the last state of a progress line. */
export function cleanOutput(text: string): string {
  return stripAnsi(text)
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .replace(/[^\P{Cc}\t\n]/gu, '');
}

/** Whoever approves a call has to see all that is in it. */
export function revealInvisible(text: string): string {
  return text.replace(INVISIBLE, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}

export interface Limits {
  lines: number;
  characters: number;
}

/** The beginning of `text`, or all of it if that is within the limits. */
export function clip(text: string, { lines, characters }: Limits): string {
  return text.slice(0, characters).split('\n', lines).join('\n');
}

/** The URL if it is absolute and safe to follow. */
export function safeUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && ['http:', 'https:', 'mailto:'].includes(url.protocol) ? url : undefined;
}
