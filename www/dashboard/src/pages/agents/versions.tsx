import type { Agent } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { CodeBlock } from '@/content/code-block';
import { Diff } from '@/content/diff';
import { Badge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { confirm } from '@/ui/confirm';
import { Section } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { Time } from '@/ui/time';
import { definitionOf, updateFor } from './definition';
import { toYaml } from './yaml';

const yamlOf = (agent: Agent) => toYaml(definitionOf(agent));

function Version({ current, shown, previous }: { current: Agent; shown: Agent; previous?: Agent }) {
  const isCurrent = shown.version === current.version;
  const restore = () =>
    confirm({
      title: `Restore version ${shown.version}?`,
      description: `It is saved again as version ${current.version + 1}, which new sessions use.`,
      submit: 'Restore',
      onSubmit: () =>
        client.agents.update(current.id, {
          ...updateFor(definitionOf(current), definitionOf(shown)),
          version: current.version,
        }),
    });

  return (
    <Section
      title={`Version ${shown.version}`}
      actions={
        <>
          <span className="muted">
            <Time value={shown.updated_at} />
          </span>
          {isCurrent && <Badge tone="accent">Current</Badge>}
          {!isCurrent && !current.archived_at && (
            <Button size="small" onClick={restore}>
              Restore
            </Button>
          )}
        </>
      }
    >
      {previous ? (
        <Diff before={yamlOf(previous)} after={yamlOf(shown)} language="yaml" />
      ) : (
        <CodeBlock code={yamlOf(shown)} language="yaml" lines={20} />
      )}
    </Section>
  );
}

/** Newest first, each as what it changed. */
export default function Versions({ agent }: { agent: Agent }) {
  const versions = usePaged({
    key: ['agents', agent.id, 'versions'],
    on: ['agent'],
    fetch: (paging) => client.agents.versions(agent.id, { ...paging, order: 'desc' }),
  });

  return (
    <>
      <Loaded query={versions}>
        {(all) =>
          // The last of a page waits for the next, which has the version to compare it with.
          (versions.hasNextPage ? all.slice(0, -1) : all).map((shown, index) => (
            <Version key={shown.version} current={agent} shown={shown} previous={all[index + 1]} />
          ))
        }
      </Loaded>
      {versions.hasNextPage && (
        <Button busy={versions.isFetchingNextPage} onClick={() => void versions.fetchNextPage()}>
          Show earlier versions
        </Button>
      )}
    </>
  );
}
