import { Brain } from 'lucide-react';
import { Link } from 'wouter';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { Markdown } from '@/content/markdown';
import { formatDuration } from '@/lib/format';
import { Button } from '@/ui/button';
import { Card } from '@/ui/page';
import { Empty, Loaded } from '@/ui/states';
import type { PanelProps } from './view';

export function Thinking({ session: { id }, log }: PanelProps) {
  const events = log.events.filter(({ type }) => type === 'agent.thinking');
  const seqs = new Map(events.map((event) => [event.id, event.seq]));
  const thoughts = usePaged({
    key: ['thinking', id, events.at(-1)?.seq],
    on: [],
    keepPrevious: true,
    fetch: (paging) => client.sessions.thinking(id, { ...paging, order: 'desc' }),
  });

  return (
    <div className="debug-panel" data-padded tabIndex={0}>
      <Loaded query={thoughts}>
        {(all) =>
          all.length ? (
            all.map((thought) => (
              <Card key={thought.id} padded>
                <div className="row">
                  <Brain aria-hidden className="muted" />
                  <strong>Thought for {formatDuration(thought.duration_ms)}</strong>
                  {seqs.has(thought.id) && (
                    <Link
                      className="link push"
                      href={`/sessions/${id}/debug/events?event=${seqs.get(thought.id)}`}
                    >
                      Event {seqs.get(thought.id)}
                    </Link>
                  )}
                </div>
                <Markdown text={thought.text || 'The provider did not show its thinking.'} />
              </Card>
            ))
          ) : (
            <Empty icon={Brain} title="No thinking">
              When a model reasons before it answers, what its provider shows of that is kept here.
            </Empty>
          )
        }
      </Loaded>
      {thoughts.hasNextPage && (
        <Button busy={thoughts.isFetchingNextPage} onClick={() => void thoughts.fetchNextPage()}>
          Show earlier
        </Button>
      )}
    </div>
  );
}
