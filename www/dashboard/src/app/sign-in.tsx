import { signIn } from '@/api/client';
import { FieldError, statusOf } from '@/api/errors';
import { TextField } from '@/ui/fields';
import { Form, FormActions, useForm } from '@/ui/form';
import { Logo } from './logo';
import './sign-in.css';

const HEADER_SAFE = /^[ -~]+$/;

async function submit(key: string) {
  const refusal = new FieldError('key', 'This is not a key of this server, or it was revoked.');
  if (!key) throw new FieldError('key', 'Enter an API key.');
  if (!HEADER_SAFE.test(key)) throw refusal;
  await signIn(key).catch((error: unknown) => {
    throw statusOf(error) === 401 ? refusal : error;
  });
}

export default function SignIn() {
  const { values, field } = useForm({ key: '' });

  return (
    <main className="alone">
      <title>Sign in · Managed Agents</title>
      <div className="sign-in">
        <Logo size={40} />
        <h1>Sign in to Managed Agents</h1>
        <Form onSubmit={() => submit(values.key.trim())}>
          <TextField label="API key" type="password" autoFocus {...field('key')} />
          <FormActions submit="Sign in" />
        </Form>
        <p className="muted">
          The key is exchanged for a cookie, and is not kept in this browser. If you have lost it,
          start the server with <code>MANAGED_AGENTS_API_KEY</code> set.
        </p>
      </div>
    </main>
  );
}
