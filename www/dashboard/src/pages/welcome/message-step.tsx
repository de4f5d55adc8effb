import type { Agent } from 'managed-agents/sdk';
import { useLocation } from 'wouter';
import { client } from '@/api/client';
import { FieldError } from '@/api/errors';
import { TextField } from '@/ui/fields';
import { Form, FormActions, useForm } from '@/ui/form';

export function MessageStep({ agent }: { agent: Agent }) {
  const [, navigate] = useLocation();
  const { values, field } = useForm({ text: 'Hello! Tell me briefly what you can do.' });

  async function start() {
    if (!values.text.trim()) throw new FieldError('text', 'Write a message.');
    const session = await client.sessions.create({
      agent: agent.id,
      title: 'First session',
      initial_events: [{ type: 'user.message', content: [{ type: 'text', text: values.text }] }],
    });
    navigate(`/sessions/${session.id}`);
  }

  return (
    <Form onSubmit={start}>
      <TextField label={`Message to ${agent.name}`} rows={3} autoFocus {...field('text')} />
      <FormActions submit="Start the session" />
    </Form>
  );
}
