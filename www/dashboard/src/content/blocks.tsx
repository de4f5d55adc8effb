// The content of a message or of a tool's result.
import { FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EventOf } from 'managed-agents/sdk';
import { Json, Output } from './code-block';
import { AttachedFile } from './file-chip';
import { ExternalLink, RemoteImage } from './links';
import './blocks.css';

type Carrier = 'user.message' | 'agent.message' | 'agent.tool_result' | 'user.custom_tool_result';
export type Block = NonNullable<EventOf<Carrier>['content']>[number];

function InlineImage({ src }: { src: string }) {
  const [isLarge, setLarge] = useState(false);
  return (
    <button
      type="button"
      className="block-image"
      aria-pressed={isLarge}
      onClick={() => setLarge(!isLarge)}
    >
      <img src={src} alt="Attached picture" />
    </button>
  );
}

function Document({ source, title }: Extract<Block, { type: 'document' }>) {
  const name = title ?? 'Document';
  const label = (
    <>
      <FileText aria-hidden className="inline-icon" />
      {name}
    </>
  );
  if (source.type === 'file') return <AttachedFile id={source.file_id} />;
  if (source.type === 'url') return <ExternalLink href={source.url}>{label}</ExternalLink>;
  if (source.type === 'text') return <Output code={source.data} lines={8} />;
  return (
    <a
      className="link"
      download={`${name}.pdf`}
      href={`data:application/pdf;base64,${source.data}`}
    >
      {label}
    </a>
  );
}

interface BlocksProps {
  content: readonly Block[];
  /** Draws a text block. */
  children: (text: string) => ReactNode;
}

export function Blocks({ content, children: renderText }: BlocksProps) {
  function render(block: Block) {
    switch (block.type) {
      case 'text':
        return renderText(block.text);
      case 'document':
        return <Document {...block} />;
      case 'image':
        if (block.source.type === 'file') return <AttachedFile id={block.source.file_id} />;
        if (block.source.type === 'url') return <RemoteImage url={block.source.url} />;
        return <InlineImage src={`data:${block.source.media_type};base64,${block.source.data}`} />;
      default:
        return <Json value={block} lines={12} />;
    }
  }

  return content.map((block, index) => (
    <div key={index} className="block" data-type={block.type}>
      {render(block)}
    </div>
  ));
}
