// The part that we use. Its published types would bring all of Node's with them.
declare module 'papaparse' {
  export function parse(
    text: string,
    config: { delimiter?: string; preview: number; skipEmptyLines: boolean },
  ): { data: string[][]; meta: { truncated: boolean } };
}
