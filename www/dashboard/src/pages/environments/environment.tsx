import { Archive, Pencil, Trash2 } from 'lucide-react';
import type { Environment } from 'managed-agents/sdk';
import { useLocation, useParams } from 'wouter';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { formatDuration } from '@/lib/format';
import { Badge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { confirm } from '@/ui/confirm';
import { Id } from '@/ui/copy';
import { ActionMenu } from '@/ui/menu';
import { openDialog } from '@/ui/overlay';
import { Card, Page, Properties, Section } from '@/ui/page';
import { Loaded, Notice } from '@/ui/states';
import { Time } from '@/ui/time';
import { backendOf, BACKENDS, imageOf } from './backends';
import { EnvironmentDialog } from './environment-dialog';
import { WorkerKeys } from './worker-keys';

const PARENT = { title: 'Environments', href: '/environments' };
const PERMANENT_ID = 'env_default';

function Actions({ environment }: { environment: Environment }) {
  const [, navigate] = useLocation();
  const { id, name, archived_at } = environment;

  const archive = () =>
    confirm({
      title: `Archive “${name}”?`,
      description: 'No new session can use it. This cannot be undone.',
      submit: 'Archive',
      onSubmit: () => client.environments.archive(id),
    });
  const remove = () =>
    confirm({
      title: `Delete “${name}”?`,
      description: 'Its worker keys go with it. This cannot be undone.',
      submit: 'Delete',
      async onSubmit() {
        // First, or this page would be told of the change and ask for what is gone.
        navigate(PARENT.href);
        await client.environments.delete(id);
      },
    });

  return (
    <>
      {!archived_at && (
        <Button
          icon={Pencil}
          onClick={() =>
            openDialog((close) => <EnvironmentDialog environment={environment} onClose={close} />)
          }
        >
          Edit
        </Button>
      )}
      {id !== PERMANENT_ID && (
        <ActionMenu
          label="More actions"
          actions={[
            !archived_at && { label: 'Archive', icon: Archive, run: archive },
            { label: 'Delete', icon: Trash2, danger: true, run: remove },
          ]}
        />
      )}
    </>
  );
}

function Details({ environment }: { environment: Environment }) {
  const { config } = environment;
  return (
    <Section title="Details">
      <Card padded>
        <Properties
          items={{
            ID: <Id value={environment.id} />,
            Description: environment.description,
            Backend: BACKENDS[backendOf(environment)],
            Image: imageOf(environment),
            'Command timeout': config.timeout
              ? formatDuration(config.timeout * 1000)
              : BACKENDS.default,
            Created: <Time value={environment.created_at} />,
            Updated: <Time value={environment.updated_at} />,
          }}
        />
      </Card>
    </Section>
  );
}

export default function EnvironmentPage() {
  const { id } = useParams<{ id: string }>();
  const query = useLive({
    key: ['environments', id],
    on: [`environment:${id}`],
    fetch: () => client.environments.get(id, { includeArchived: true }),
  });

  return (
    <Page
      title={query.data?.name ?? 'Environment'}
      parent={PARENT}
      layout="narrow"
      status={query.data?.archived_at && <Badge>Archived</Badge>}
      actions={query.data && <Actions environment={query.data} />}
    >
      <Loaded query={query}>
        {(environment) => (
          <>
            {environment.warnings.map((warning) => (
              <Notice key={warning} tone="warning">
                {warning}
              </Notice>
            ))}
            <Details environment={environment} />
            {!environment.archived_at && <WorkerKeys environmentId={id} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
