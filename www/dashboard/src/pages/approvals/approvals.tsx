import { Inbox } from 'lucide-react';
import type { PendingCall } from 'managed-agents/sdk';
import { useRef, useState } from 'react';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { useShortcut } from '@/lib/use-shortcut';
import { Button } from '@/ui/button';
import { Page } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';
import { PendingCard } from './pending-card';
import './approvals.css';

const KEYS = { 'J K': 'move', A: 'approve', E: 'edit', D: 'deny', R: 'answer', O: 'open' };

function Queue({ calls }: { calls: PendingCall[] }) {
  const list = useRef<HTMLDivElement>(null);
  // Keys answer only the call that has the focus, never one that has slid into its place.
  const [focusedId, setFocusedId] = useState<string>();

  const focus = (index: number) =>
    (list.current?.children[index] as HTMLElement | undefined)?.focus();
  const place = calls.findIndex(({ id }) => id === focusedId);
  useShortcut('j', () => focus(place + 1));
  useShortcut('k', () => focus(Math.max(place - 1, 0)));

  return (
    <div ref={list} className="stack">
      {calls.map((call) => (
        <PendingCard
          key={call.id}
          pending={call}
          isFocused={call.id === focusedId}
          onFocusChange={(isFocused) => setFocusedId(isFocused ? call.id : undefined)}
        />
      ))}
    </div>
  );
}

export default function Approvals() {
  const pending = usePaged({
    key: ['pending', 'list'],
    on: ['session'],
    fetch: (paging) => client.pending.list(paging),
  });

  const legend = (
    <p className="approvals-keys wide-only">
      {Object.entries(KEYS).map(([keys, meaning]) => (
        <span key={keys}>
          {keys.split(' ').map((key) => (
            <kbd key={key}>{key}</kbd>
          ))}
          {meaning}
        </span>
      ))}
    </p>
  );

  return (
    <Page title="Approvals" layout="narrow" actions={pending.data?.[0] && legend}>
      <Loaded query={pending}>
        {(calls) =>
          calls.length ? (
            <Queue calls={calls} />
          ) : (
            <Empty icon={Inbox} title="Nothing is waiting">
              When an agent calls a tool that asks first, the call waits here for you.
            </Empty>
          )
        }
      </Loaded>
      {pending.hasNextPage && (
        <Button busy={pending.isFetchingNextPage} onClick={() => void pending.fetchNextPage()}>
          Show more
        </Button>
      )}
    </Page>
  );
}
