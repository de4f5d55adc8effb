import {
  FilePen,
  FilePlus,
  FileText,
  FolderSearch,
  type LucideIcon,
  Puzzle,
  Search,
  Terminal,
} from 'lucide-react';
import { revealInvisible } from '@/content/text';

export interface CallRequest {
  name: string;
  isCustom?: boolean;
  input: Record<string, unknown>;
}

interface Description {
  icon: LucideIcon;
  verb: string;
  /** The command, the path or the pattern, on one line. */
  subject: string;
  /** The argument that the subject is, if it is all of one. */
  argument?: string;
}

const SUBJECT_CHARACTERS = 160;
const SUBJECT_ARGUMENTS = ['command', 'file_path', 'pattern'];

/** A model may send anything for an argument. */
export const textArgument = (value: unknown): string => (typeof value === 'string' ? value : '');

function describe({ name, input }: CallRequest): [LucideIcon, string, string] {
  const path = textArgument(input.file_path);
  const search = [input.pattern, input.path].map(textArgument).filter(Boolean).join(' in ');
  const lines = Array.isArray(input.view_range) ? input.view_range.filter(Number.isInteger) : [];
  const range = lines.length ? `:${lines.join('–')}` : '';
  switch (name) {
    case 'bash':
      return [Terminal, input.command ? 'Run' : 'Restart the shell', textArgument(input.command)];
    case 'read':
      return [FileText, 'Read', path + range];
    case 'write':
      return [FilePlus, 'Write', path];
    case 'edit':
      return [FilePen, 'Edit', path];
    case 'glob':
      return [FolderSearch, 'Find', search];
    case 'grep':
      return [Search, 'Search', search];
    default: {
      const pairs = Object.entries(input).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
      return [Puzzle, name, pairs.join(', ')];
    }
  }
}

/** Names a call by what it does. */
export function describeCall(call: CallRequest): Description {
  const [icon, verb, whole] = describe(call);
  const line = whole
    .slice(0, SUBJECT_CHARACTERS)
    .trim()
    .replace(/\s*\n\s*/g, ' ⏎ ');
  const subject = revealInvisible(line) + (whole.length > SUBJECT_CHARACTERS ? '…' : '');
  const argument = SUBJECT_ARGUMENTS.find((name) => call.input[name] === subject);
  return { icon, verb, subject, argument };
}
