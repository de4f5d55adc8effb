// Shows a file that anyone may have written. HTML and SVG are shown as their source, never drawn.
import { useQuery, type QueryKey } from '@tanstack/react-query';
import { File as FileIcon, FileQuestion } from 'lucide-react';
import { useState } from 'react';
import { formatBytes } from '@/lib/format';
import { Empty, Loaded } from '@/ui/states';
import { Segmented } from '@/ui/tabs';
import { CodeBlock } from './code-block';
import { CsvTable } from './csv-table';
import type { FileSource } from './file-source';
import { Markdown } from './markdown';
import { languageOfPath } from './use-highlighted';
import './file-preview.css';

const MOST_TEXT_BYTES = 256 << 10;
const MOST_IMAGE_BYTES = 20 << 20;
const IMAGE_NAME = /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i;
const UTF16_MARKS: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };
const VIEWS = [
  { value: 'formatted', label: 'Formatted' },
  { value: 'source', label: 'Source' },
] as const;

type Sized = FileSource & { size: number };

/** The policy allows no blob: picture. A browser knows a bitmap by its bytes, and never an SVG. */
async function readImage({ read }: Sized, signal: AbortSignal) {
  const blob = await (await read({ signal })).blob();
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    Object.assign(reader, { onload: resolve, onerror: reject });
    reader.readAsDataURL(blob.slice(0, blob.size, 'image/png'));
  });
  return { image: reader.result as string };
}

async function readText({ read, size }: Sized, signal: AbortSignal) {
  const range = size > MOST_TEXT_BYTES ? { end: MOST_TEXT_BYTES } : undefined;
  const buffer = await (await read({ signal, range })).arrayBuffer();
  const bytes = new Uint8Array(buffer).subarray(0, MOST_TEXT_BYTES);
  const decoder = new TextDecoder(UTF16_MARKS[bytes.subarray(0, 2).join()]);
  return { text: decoder.decode(bytes, { stream: Boolean(range) }) };
}

const NoPreview = () => (
  <Empty icon={FileQuestion} title="No preview">
    Download the file to open it.
  </Empty>
);

function Picture({ src, name }: { src: string; name: string }) {
  const [isBroken, setBroken] = useState(false);
  return isBroken ? <NoPreview /> : <img src={src} alt={name} onError={() => setBroken(true)} />;
}

/** As Markdown, it would be a rule and a heading. */
const withFencedFrontMatter = (text: string) =>
  text.replace(/^---\r?\n([^]*?)\r?\n---(?=\r?\n|$)/, '```yaml\n$1\n```');

function Text({ text, name, size }: { text: string; name: string; size: number }) {
  const [view, setView] = useState<'formatted' | 'source'>('formatted');
  const language = languageOfPath(name) ?? '';
  const isPartial = size > MOST_TEXT_BYTES;
  const isTable = ['csv', 'tsv'].includes(language);
  const hasFormat = isTable || ['md', 'markdown'].includes(language);
  const isFormatted = hasFormat && view === 'formatted';

  if (text.includes('\0') || text.startsWith('%PDF-')) return <NoPreview />;
  if (!text) return <Empty icon={FileIcon} title="This file is empty" />;
  return (
    <>
      {hasFormat && <Segmented label="View" options={VIEWS} value={view} onChange={setView} />}
      {!isFormatted && <CodeBlock code={text} language={language} lines={1000} />}
      {isFormatted &&
        (isTable ? (
          <CsvTable text={text} isPartial={isPartial} />
        ) : (
          <Markdown text={withFencedFrontMatter(text)} />
        ))}
      {isPartial && !(isFormatted && isTable) && (
        <p className="muted">
          The first {formatBytes(MOST_TEXT_BYTES)} of {formatBytes(size)}.
        </p>
      )}
    </>
  );
}

interface FilePreviewProps {
  source: Sized;
  /** Names these very bytes, so it has to change when they do. */
  version: QueryKey;
}

export function FilePreview({ source, version }: FilePreviewProps) {
  const isImage = IMAGE_NAME.test(source.name) && source.size <= MOST_IMAGE_BYTES;
  const query = useQuery<{ image: string } | { text: string }>({
    queryKey: ['preview', isImage, ...version],
    queryFn: ({ signal }) => (isImage ? readImage : readText)(source, signal),
    staleTime: 'static',
    gcTime: 0,
  });

  return (
    <div className="file-preview" key={version.join()}>
      <Loaded query={query}>
        {(shown) =>
          'image' in shown ? (
            <Picture src={shown.image} name={source.name} />
          ) : (
            <Text text={shown.text} name={source.name} size={source.size} />
          )
        }
      </Loaded>
    </div>
  );
}
