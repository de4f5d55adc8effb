import type { PendingCall } from 'managed-agents/sdk';
import { useLayoutEffect, useRef } from 'react';
import { Link, useLocation } from 'wouter';
import { useShortcut } from '@/lib/use-shortcut';
import { titleOf } from '@/pages/sessions/title';
import Decision from '@/pages/sessions/calls/decision';
import { CallTitle } from '@/pages/sessions/calls/title';
import { useSession } from '@/pages/sessions/queries';
import { Time } from '@/ui/time';

interface PendingCardProps {
  pending: PendingCall;
  isFocused: boolean;
  onFocusChange: (isFocused: boolean) => void;
}

export function PendingCard({ pending, isFocused, onFocusChange }: PendingCardProps) {
  const { id, name, input, custom, session_id, awaits } = pending;
  const card = useRef<HTMLElement>(null);
  const isAnswering = useRef(false);
  const [, navigate] = useLocation();
  const session = useSession(session_id).data;
  const call = { id, name, input, isCustom: custom };
  const href = `/sessions/${session_id}`;
  useShortcut(isFocused ? 'o' : undefined, () => navigate(href));

  // Only the user's own answer passes the focus on. React hears no events while it removes this.
  useLayoutEffect(() => {
    const element = card.current as HTMLElement;
    return () => {
      const neighbour = element.nextElementSibling ?? element.previousElementSibling;
      if (isAnswering.current && element.matches(':focus-within'))
        queueMicrotask(() => (neighbour as HTMLElement | null)?.focus());
    };
  }, []);

  return (
    <article
      ref={card}
      className="card pending-card"
      aria-label={`${name} by ${pending.agent_name}`}
      tabIndex={0}
      onFocus={() => onFocusChange(true)}
      onBlur={() => onFocusChange(false)}
    >
      <header className="row">
        <Link href={href} className="link truncate">
          {session ? titleOf(session) : session_id}
        </Link>
        <span className="truncate">{pending.agent_name}</span>
        <Time value={pending.created_at} />
      </header>
      <CallTitle call={call} isOpen />
      <Decision
        key={awaits}
        sessionId={session_id}
        call={call}
        awaits={awaits === 'user.tool_confirmation' ? 'confirmation' : 'result'}
        hasKeys={isFocused}
        onAnswering={() => (isAnswering.current = true)}
        onCancel={() => card.current?.focus()}
      />
    </article>
  );
}
