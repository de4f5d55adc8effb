import { useLocation } from 'wouter';
import { client } from '@/api/client';
import { FormDialog } from '@/ui/dialog';
import { SwitchField, TextField } from '@/ui/fields';
import { useForm } from '@/ui/form';
import { openDialog } from '@/ui/overlay';

interface ForkDialogProps {
  sessionId: string;
  /** Any event of the last turn to keep. */
  eventId?: string;
  onClose: () => void;
}

function ForkDialog({ sessionId, eventId, onClose }: ForkDialogProps) {
  const [, navigate] = useLocation();
  const { values, field } = useForm({ title: '', model: '', agent: false, workspace: true });

  async function fork() {
    const { id } = await client.sessions.fork(sessionId, {
      event_id: eventId,
      title: values.title.trim() || undefined,
      model: values.model.trim() || undefined,
      agent: values.agent ? (await client.sessions.get(sessionId)).agent.id : undefined,
      workspace: values.workspace ? 'snapshot' : 'empty',
    });
    navigate(`/sessions/${id}`);
  }

  return (
    <FormDialog
      title="Fork this session"
      description={`A new session goes on from the end of ${eventId ? 'this' : 'the last'} turn.`}
      submit="Fork"
      onSubmit={fork}
      onClose={onClose}
    >
      <TextField label="Title" hint="If not the same." autoFocus {...field('title')} />
      <TextField label="Model" hint="If not the agent’s." mono {...field('model')} />
      <SwitchField label="Move to the agent’s latest version" {...field('agent')} />
      <SwitchField label="Keep the workspace as that turn left it" {...field('workspace')} />
    </FormDialog>
  );
}

export function openFork(sessionId: string, eventId?: string) {
  openDialog((close) => <ForkDialog sessionId={sessionId} eventId={eventId} onClose={close} />);
}
