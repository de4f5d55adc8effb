import { parseDocument, stringify } from 'yaml';
import { type Definition, isMembers } from './definition';

export const toYaml = (definition: Definition): string =>
  stringify(definition, { lineWidth: 0, aliasDuplicateObjects: false });

export function fromYaml(text: string): { definition: Definition } | { problem: string } {
  try {
    const document = parseDocument(text);
    const [error] = document.errors;
    if (error) return { problem: error.message.replace(/:\n[^]*/, '.') };
    const definition: unknown = document.toJS();
    return isMembers(definition)
      ? { definition }
      : { problem: 'A definition is a mapping, with at least a name and a model.' };
  } catch (error) {
    // Aliases are only resolved, and counted, by toJS().
    return { problem: (error as Error).message };
  }
}
