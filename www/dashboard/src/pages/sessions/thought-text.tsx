import { Markdown } from '@/content/markdown';
import { formatDuration } from '@/lib/format';
import { Loaded } from '@/ui/states';
import { useThought } from './queries';

export function ThoughtText({ sessionId, id }: { sessionId: string; id: string }) {
  return (
    <Loaded query={useThought(sessionId, id)}>
      {(thought) => (
        <div className="thought-text">
          {thought?.text ? (
            <Markdown text={thought.text} />
          ) : (
            <p>The provider did not show its thinking.</p>
          )}
          {thought && (
            <p className="call-remark">Thought for {formatDuration(thought.duration_ms)}</p>
          )}
        </div>
      )}
    </Loaded>
  );
}
