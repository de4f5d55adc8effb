// Numbers and times as people read them. What is not known is shown as a dash, never as zero.
const UNKNOWN = '–';
const whole = new Intl.NumberFormat('en-US');
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
const pennies = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 2 });

type Amount = number | null | undefined;

const known = (format: (amount: number) => string) => (amount: Amount) =>
  typeof amount === 'number' ? format(amount) : UNKNOWN;

export const formatCount = known((count) => (count < 10_000 ? whole : compact).format(count));

/** Takes billionths of a dollar. */
export const formatCost = known((nanoUsd) => {
  const usd = nanoUsd / 1e9;
  return usd > 0 && usd < 0.01 ? `$${pennies.format(usd)}` : dollars.format(usd);
});

export const formatDuration = known((ms) => {
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (seconds < 60) return `${Number((ms / 1000).toFixed(1))} s`;
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  return hours < 24 ? `${hours}h ${minutes % 60}m` : `${Math.floor(hours / 24)}d ${hours % 24}h`;
});

export const formatBytes = known((bytes) => {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
});

export const formatDateTime = (time: string | number) =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export function formatRelative(time: string | number, now: number) {
  const date = new Date(time);
  const minutes = Math.floor(Math.abs(now - date.getTime()) / 60_000);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return 'just now';
  if (hours >= 24 * 31) return date.toLocaleDateString(undefined, { dateStyle: 'medium' });
  const span = hours < 1 ? `${minutes}m` : hours < 24 ? `${hours}h` : `${Math.floor(hours / 24)}d`;
  return date.getTime() > now ? `in ${span}` : `${span} ago`;
}

export const plural = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** `requires_action` becomes `Requires action`. */
export const sentenceCase = (name: string) =>
  name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
