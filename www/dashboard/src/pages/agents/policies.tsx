import { Wrench } from 'lucide-react';
import type { ToolPolicy } from 'managed-agents/sdk';
import { Badge, type Tone } from '@/ui/badge';
import { Card } from '@/ui/page';
import { Empty } from '@/ui/states';
import { Table } from '@/ui/table';
import { type Access, ACCESS_LABELS, BUILT_IN_TOOLS } from './toolset';

const TONES: Record<Access, Tone> = {
  always_allow: 'success',
  always_ask: 'warning',
  auto: 'warning',
  never_allow: 'danger',
};

function PolicyBadge({ enabled, policy }: ToolPolicy) {
  const access = enabled ? policy : 'off';
  return <Badge tone={TONES[access]}>{ACCESS_LABELS[access]}</Badge>;
}

export function Policies({ tools }: { tools: ToolPolicy[] }) {
  return (
    <Card>
      <Table
        label="Effective policies"
        rows={tools}
        rowKey={({ name }) => name}
        empty={<Empty icon={Wrench} title="This agent has no tools" />}
        columns={[
          { header: 'Tool', cell: ({ name }) => <code>{name}</code> },
          {
            header: 'What it does',
            wideOnly: true,
            cell: ({ name, source }) =>
              source === 'custom' ? 'Runs in your own program' : BUILT_IN_TOOLS[name],
          },
          { header: 'Policy', width: 140, cell: (tool) => <PolicyBadge {...tool} /> },
        ]}
      />
    </Card>
  );
}
