import { ImageOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { safeUrl } from './text';
import './blocks.css';

/** A link whose address cannot be trusted. One that is not to the web or to mail stays text. */
export function ExternalLink({ href, children }: { href: string; children: ReactNode }) {
  const url = safeUrl(href);
  if (!url) return children;
  return (
    <a className="link" href={url.href} title={url.href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** Loading it would tell its host whatever the model has put into the address. */
export function RemoteImage({ url, label }: { url: string; label?: string }) {
  const host = safeUrl(url)?.host;
  return (
    <ExternalLink href={url}>
      <ImageOff aria-hidden className="inline-icon" />
      {label || 'Image'}
      {host && ` (${host})`}
    </ExternalLink>
  );
}
