import type { MemoryVersion } from 'managed-agents/sdk';
import { useLocation } from 'wouter';
import { client } from '@/api/client';
import type { PagedQuery } from '@/api/queries';
import { CodeBlock } from '@/content/code-block';
import { Diff } from '@/content/diff';
import { sentenceCase } from '@/lib/format';
import { Badge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { confirm } from '@/ui/confirm';
import { Section } from '@/ui/page';
import { Time } from '@/ui/time';
import { Author } from './author';
import { memoryHref } from './queries';
import { languageOf, saveOver } from './save';

interface VersionProps {
  shown: MemoryVersion;
  previous?: MemoryVersion;
  latest: MemoryVersion;
  isWritable: boolean;
}

function Change({ shown, previous }: Pick<VersionProps, 'shown' | 'previous'>) {
  const [before, after] = [previous?.content ?? null, shown.content];
  const language = languageOf(shown.path);
  if (shown.redacted_at) return <p className="muted">Its path and content were erased.</p>;
  return (
    <>
      {previous?.path && previous.path !== shown.path && (
        <p className="muted memory-rename">
          Renamed from {previous.path} to {shown.path}
        </p>
      )}
      {after !== null &&
        after !== before &&
        (before === null ? (
          <CodeBlock code={after} language={language} lines={20} />
        ) : (
          <Diff before={before} after={after} language={language} />
        ))}
    </>
  );
}

function Actions({ shown, latest, isWritable }: VersionProps) {
  const [, navigate] = useLocation();
  const { id, memory_store_id: storeId, content, path } = shown;

  if (path === null) return <Badge>Redacted</Badge>;
  if (shown === latest && content !== null) return <Badge tone="accent">Current</Badge>;

  const restore = (text: string) =>
    confirm({
      title: 'Restore this version?',
      description: 'Its content is saved again as the newest version.',
      submit: 'Restore',
      async onSubmit() {
        navigate(memoryHref(storeId, (await saveOver(latest, latest.path ?? path, text)).id));
      },
    });
  const redact = () =>
    confirm({
      title: 'Redact this version?',
      description: 'Its path and content are erased from the store. This cannot be undone.',
      submit: 'Redact',
      onSubmit: () => client.memoryStores.versions.redact(storeId, id),
    });

  return (
    <>
      {isWritable && content !== null && (
        <Button size="small" onClick={() => restore(content)}>
          Restore
        </Button>
      )}
      <Button size="small" onClick={redact}>
        Redact
      </Button>
    </>
  );
}

/** Newest first, each as what it changed. */
export function History({
  query,
  ...common
}: { query: PagedQuery<MemoryVersion> } & Pick<VersionProps, 'latest' | 'isWritable'>) {
  const all = query.data ?? [];
  return (
    <>
      {/* The last of a page waits for the next, which has the version to compare it with. */}
      {(query.hasNextPage ? all.slice(0, -1) : all).map((shown, index) => (
        <Section
          key={shown.id}
          title={sentenceCase(shown.operation)}
          description={
            <>
              <Author version={shown} /> · <Time value={shown.created_at} />
            </>
          }
          actions={<Actions shown={shown} {...common} />}
        >
          <Change shown={shown} previous={all[index + 1]} />
        </Section>
      ))}
      {query.hasNextPage && (
        <Button busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
          Show earlier versions
        </Button>
      )}
    </>
  );
}
