import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { usePendingCalls } from '@/api/resources';
import { Status } from '@/ui/badge';
import { LinkButton } from '@/ui/button';
import { Card, Section } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { Time } from '@/ui/time';
import { describeCall } from '../sessions/calls/describe';
import { titleOf } from '../sessions/title';

const SHOWN = 5;

function List({ empty, children }: { empty: string; children: ReactNode[] }) {
  return children.length ? (
    <ul className="overview-list">{children}</ul>
  ) : (
    <p className="overview-quiet">{empty}</p>
  );
}

function Item({
  sessionId,
  since,
  children,
}: {
  sessionId: string;
  since: string;
  children: ReactNode;
}) {
  return (
    <li>
      <Link href={`/sessions/${sessionId}`} className="row">
        {children}
        <span className="muted push">
          <Time value={since} />
        </span>
      </Link>
    </li>
  );
}

const viewAll = (href: string) => (
  <LinkButton href={href} variant="ghost" size="small">
    View all
  </LinkButton>
);

export function Waiting() {
  return (
    <Section title="Waiting for approval" actions={viewAll('/approvals')}>
      <Card>
        <Loaded query={usePendingCalls()}>
          {({ data }) => (
            <List empty="Nothing is waiting for you.">
              {data.slice(0, SHOWN).map((call) => (
                <Item key={call.id} sessionId={call.session_id} since={call.created_at}>
                  <Status tone="warning">
                    <strong>{call.name}</strong>
                  </Status>
                  <code className="truncate muted">{describeCall(call).subject}</code>
                </Item>
              ))}
            </List>
          )}
        </Loaded>
      </Card>
    </Section>
  );
}

export function Running() {
  const sessions = useLive({
    key: ['sessions', 'running'],
    on: ['session'],
    fetch: () => client.sessions.list({ limit: SHOWN, statuses: ['running', 'rescheduling'] }),
  });

  return (
    <Section title="Running now" actions={viewAll('/sessions?status=running')}>
      <Card>
        <Loaded query={sessions}>
          {({ data }) => (
            <List empty="No session is running.">
              {data.map((session) => (
                <Item key={session.id} sessionId={session.id} since={session.updated_at}>
                  <Status tone="accent" active />
                  <strong className="truncate">{titleOf(session)}</strong>
                  <span className="muted truncate">{session.agent.name}</span>
                </Item>
              ))}
            </List>
          )}
        </Loaded>
      </Card>
    </Section>
  );
}
