import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from './button';
import { toast } from './toast';
import './copy.css';

const CONFIRM_MS = 1500;

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), CONFIRM_MS);
    } catch {
      toast('The browser does not allow copying here. Select the text and copy it.', 'danger');
    }
  }

  return (
    <IconButton
      label={copied ? 'Copied' : label}
      icon={copied ? Check : Copy}
      size="small"
      onClick={() => void copy()}
    />
  );
}

export function Id({ value }: { value: string }) {
  return (
    <span className="id">
      <code className="truncate">{value}</code>
      <CopyButton text={value} label="Copy ID" />
    </span>
  );
}

/** Plain text to be copied whole, such as a command or a key. */
export function Snippet({ text }: { text: string }) {
  return (
    <div className="snippet">
      <pre>{text}</pre>
      <CopyButton text={text} />
    </div>
  );
}
