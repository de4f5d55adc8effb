import { Archive, MessagesSquare, Play } from 'lucide-react';
import type { Agent } from 'managed-agents/sdk';
import { useLocation } from 'wouter';
import { client } from '@/api/client';
import { confirm } from '@/ui/confirm';
import { ActionMenu } from '@/ui/menu';

export default function AgentMenu({ agent: { id, name, archived_at } }: { agent: Agent }) {
  const [, navigate] = useLocation();
  const archive = () =>
    confirm({
      title: `Archive ${name}?`,
      description: 'Its sessions go on, but it can never be changed or start another.',
      submit: 'Archive',
      onSubmit: () => client.agents.archive(id),
    });

  return (
    <ActionMenu
      label="Agent actions"
      actions={[
        !archived_at && {
          label: 'Start a session',
          icon: Play,
          run: () => navigate(`/sessions/new?agent=${id}`),
        },
        {
          label: 'Show its sessions',
          icon: MessagesSquare,
          run: () => navigate(`/sessions?agent=${id}`),
        },
        !archived_at && { label: 'Archive', icon: Archive, run: archive, danger: true },
      ]}
    />
  );
}
