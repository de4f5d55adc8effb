import { useRunner, useRuntime } from '@/api/resources';
import { formatBytes, formatCount } from '@/lib/format';
import { LinkButton } from '@/ui/button';
import { Card, Properties, Section } from '@/ui/page';
import { Prose } from '@/ui/prose';
import { Loaded, Notice } from '@/ui/states';
import { Time } from '@/ui/time';
import { RunnerNotice, RunnerStats, RunnerStatus } from '../runner/status';

const fix = (href: string, title: string) => (
  <LinkButton href={href} size="small">
    {title}
  </LinkButton>
);

/** What keeps turns from running. */
export function Problems() {
  const runtime = useRuntime().data;
  const runner = useRunner().data;

  return (
    <>
      {runtime?.model.problem && (
        <Notice
          tone="warning"
          title="No default model"
          action={fix('/settings/models', 'Set one up')}
        >
          <Prose text={runtime.model.problem} />
        </Notice>
      )}
      {runtime?.sandbox_problem && (
        <Notice tone="danger" title="Sandboxes do not work">
          <Prose text={runtime.sandbox_problem} />
        </Notice>
      )}
      {runner && <RunnerNotice runner={runner} action={fix('/runner', 'Open the runner')} />}
    </>
  );
}

export function RuntimeStats() {
  return <Loaded query={useRunner()}>{(runner) => <RunnerStats runner={runner} />}</Loaded>;
}

export function RuntimeFacts() {
  const runner = useRunner().data;

  return (
    <Section title="Runtime">
      <Loaded query={useRuntime()}>
        {(runtime) => (
          <div className="overview-pair">
            <Card padded>
              <Properties
                items={{
                  Runner: runner && <RunnerStatus runner={runner} />,
                  Version: runtime.version,
                  Started: <Time value={runtime.started_at} />,
                  Access: runtime.auth_enabled
                    ? 'With an API key'
                    : 'This machine only, with no key',
                }}
              />
            </Card>
            <Card padded>
              <Properties
                items={{
                  Model: runtime.model.name ?? 'None',
                  Agents: formatCount(runtime.agents_loaded),
                  Database: formatBytes(runtime.database_bytes),
                  'Free disk': formatBytes(runtime.disk_free_bytes),
                }}
              />
            </Card>
          </div>
        )}
      </Loaded>
    </Section>
  );
}
