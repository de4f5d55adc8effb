import type { CheckReport } from 'managed-agents/sdk';
import { Notice } from './states';

const OUTCOMES = {
  ok: { tone: 'success', title: 'The check passed' },
  failed: { tone: 'danger', title: 'The check failed' },
  skipped: { tone: 'neutral', title: 'There was nothing to check' },
} as const;

export function CheckResult({ report }: { report: CheckReport }) {
  return (
    <Notice {...OUTCOMES[report.status]}>
      {report.checks.map(({ name, message }) => (
        <p key={name}>{message}</p>
      ))}
    </Notice>
  );
}
