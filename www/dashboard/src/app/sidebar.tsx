import { LogOut, Search } from 'lucide-react';
import { Link, useLocation } from 'wouter';
import { useConnection } from '@/api/changes';
import { signOut } from '@/api/client';
import { usePendingCalls, useSignIn } from '@/api/resources';
import { sentenceCase } from '@/lib/format';
import { setTheme, THEMES, useTheme } from '@/lib/theme';
import { MODIFIER, useShortcut } from '@/lib/use-shortcut';
import { GROUPS, PAGES, type PageEntry } from '@/pages/registry';
import { Badge, Status } from '@/ui/badge';
import { IconButton } from '@/ui/button';
import { Segmented } from '@/ui/tabs';
import { Logo } from './logo';
import { openPalette } from './palette';
import './sidebar.css';

const CONNECTION_TONES = { connecting: 'neutral', live: 'success', offline: 'danger' } as const;

function PendingCount() {
  const page = usePendingCalls().data;
  if (!page?.data.length) return null;
  return <Badge tone="warning">{`${page.data.length}${page.has_more ? '+' : ''}`}</Badge>;
}

function PageLink({ page, onNavigate }: { page: PageEntry; onNavigate?: () => void }) {
  const [location, navigate] = useLocation();
  const isCurrent = location === page.path || location.startsWith(`${page.path}/`);
  useShortcut(page.key && `g ${page.key}`, () => navigate(page.path));

  return (
    <Link
      href={page.path}
      className="sidebar-item"
      aria-current={isCurrent ? 'page' : undefined}
      onClick={onNavigate}
    >
      <page.icon aria-hidden />
      <span>{page.title}</span>
      {page.path === '/approvals' && <PendingCount />}
    </Link>
  );
}

export function Sidebar({
  className = '',
  onNavigate,
}: {
  className?: string;
  onNavigate?: () => void;
}) {
  const connection = useConnection();
  const signIn = useSignIn().data;

  return (
    <nav className={`sidebar ${className}`} aria-label="Pages">
      <div className="sidebar-brand">
        <Logo size={20} />
        Managed Agents
      </div>
      <button type="button" className="sidebar-item" onClick={openPalette}>
        <Search aria-hidden />
        <span>Search</span>
        <kbd className="wide-only">{MODIFIER} K</kbd>
      </button>
      {GROUPS.map((group, index) => (
        <div key={group} role="group" aria-label={group}>
          {index > 0 && <p className="sidebar-group">{group}</p>}
          {PAGES.filter((page) => page.group === group).map((page) => (
            <PageLink key={page.path} page={page} onNavigate={onNavigate} />
          ))}
        </div>
      ))}
      <div className="sidebar-footer">
        <Status tone={CONNECTION_TONES[connection]}>{sentenceCase(connection)}</Status>
        {signIn?.signed_in && signIn.required && (
          <IconButton label="Sign out" icon={LogOut} size="small" onClick={() => void signOut()} />
        )}
        <Segmented label="Theme" options={THEMES} value={useTheme()} onChange={setTheme} />
      </div>
    </nav>
  );
}
