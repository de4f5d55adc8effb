import type { MemoryVersion } from 'managed-agents/sdk';
import { Link } from 'wouter';
import { useApiKeys } from '@/api/resources';

function KeyName({ id }: { id: string }) {
  return useApiKeys().data?.find((key) => key.id === id)?.name ?? 'An API key';
}

export function Author({ version: { created_by: actor } }: { version: MemoryVersion }) {
  if (!actor) return 'The local user';
  if (actor.type === 'api_actor') return <KeyName id={actor.api_key_id} />;
  return (
    <Link className="link memory-author" href={`/sessions/${actor.session_id}`}>
      Session {actor.session_id.slice(-6)}
    </Link>
  );
}
