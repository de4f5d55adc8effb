import type { CheckReport } from 'managed-agents/sdk';
import { sentenceCase } from '@/lib/format';
import { Properties } from './page';
import { Notice } from './states';

const OUTCOMES = {
  ok: { tone: 'success', title: 'The check passed' },
  failed: { tone: 'danger', title: 'The check failed' },
  skipped: { tone: 'neutral', title: 'There was nothing to check' },
} as const;

const labelOf = (name: string) =>
  sentenceCase(name).replace(/\b(api|url)\b/i, (word) => word.toUpperCase());

export function CheckResult({ report }: { report: CheckReport }) {
  return (
    <Notice {...OUTCOMES[report.status]}>
      <Properties
        items={Object.fromEntries(
          report.checks.map(({ name, message }) => [labelOf(name), message]),
        )}
      />
    </Notice>
  );
}
