import { Box, CircleStop } from 'lucide-react';
import type { Sandbox } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { sentenceCase } from '@/lib/format';
import { Status } from '@/ui/badge';
import { confirm } from '@/ui/confirm';
import { ActionMenu } from '@/ui/menu';
import { Card, Section } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';
import { Table, type Column } from '@/ui/table';
import { Time } from '@/ui/time';

const COLUMNS: Column<Sandbox>[] = [
  { header: 'Session', cell: (sandbox) => <code>{sandbox.session_id}</code> },
  {
    header: 'Status',
    width: 96,
    cell: ({ status }) => (
      <Status tone={status === 'busy' ? 'accent' : 'neutral'}>{sentenceCase(status)}</Status>
    ),
  },
  {
    header: 'Since',
    width: 80,
    align: 'end',
    wideOnly: true,
    cell: ({ since }) => <Time value={since} />,
  },
];

const confirmStop = (sessionId: string) =>
  confirm({
    title: 'Stop this sandbox?',
    description: 'Its turn and every process in it end. Its files stay, and a message resumes it.',
    submit: 'Stop',
    onSubmit: () => client.sessions.stop(sessionId),
  });

export function Sandboxes() {
  const sandboxes = useLive({
    key: ['sandboxes'],
    on: ['session', 'runner'],
    fetch: () => client.runner.sandboxes(),
  });

  return (
    <Section title="Sandboxes">
      <Card>
        <Loaded query={sandboxes}>
          {({ data }) => (
            <Table
              label="Sandboxes"
              columns={COLUMNS}
              rows={data}
              rowKey={(sandbox) => sandbox.session_id}
              href={(sandbox) => `/sessions/${sandbox.session_id}`}
              actions={({ session_id }) => (
                <ActionMenu
                  label={`Actions for the sandbox of ${session_id}`}
                  actions={[
                    {
                      label: 'Stop',
                      icon: CircleStop,
                      danger: true,
                      run: () => confirmStop(session_id),
                    },
                  ]}
                />
              )}
              empty={
                <Empty icon={Box} title="No sandboxes">
                  A session gets one at its first tool call.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Section>
  );
}
