// What is typed into a field, as a member of a request.
import { FieldError } from '@/api/errors';

const DECIMAL = /^(\d+\.?\d*|\.\d+)$/;

export const optional = (text: string) => text.trim() || undefined;

/** `path` names the field, for the error. */
export function parseNumber(path: string, text: string) {
  if (!DECIMAL.test(text.trim())) throw new FieldError(path, 'Enter a number, such as 25.');
  return Number(text);
}

export const parseOptionalNumber = (path: string, text: string) =>
  optional(text) === undefined ? undefined : parseNumber(path, text);

export const parseList = (text: string) => text.split(/[\s,]+/).filter(Boolean);

export function parseObject(path: string, text: string) {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new FieldError(path, `This is not JSON: ${(error as Error).message}`);
  }
  if (!isObject(value)) throw new FieldError(path, 'This has to be a JSON object.');
  return value;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
