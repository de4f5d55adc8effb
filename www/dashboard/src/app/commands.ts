// What the command palette offers.
import { Bot, MessagesSquare, Search, type LucideIcon } from 'lucide-react';
import { useLocation } from 'wouter';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { useAgents } from '@/api/resources';
import { setTheme, THEMES } from '@/lib/theme';
import { PAGES } from '@/pages/registry';
import { titleOf } from '@/pages/sessions/title';

export interface Command {
  id: string;
  group: string;
  title: string;
  icon: LucideIcon;
  keys?: string[];
  run: () => void;
}

const RECENT_SESSIONS = 100;
const SESSION_ID = /^sesn_\w+$/;

/** Those whose title or address holds every word of `search`. */
export function useCommands(search: string): Command[] {
  const [, navigate] = useLocation();
  const agents = useAgents().data ?? [];
  const sessions = useLive({
    key: ['sessions', 'palette'],
    on: [],
    fetch: () => client.sessions.list({ limit: RECENT_SESSIONS }),
  }).data?.data;

  const link = (group: string, title: string, icon: LucideIcon, href: string): Command => ({
    id: href,
    group,
    title,
    icon,
    run: () => navigate(href),
  });

  if (SESSION_ID.test(search))
    return [link('Sessions', search, MessagesSquare, `/sessions/${search}`)];

  const commands = [
    ...PAGES.map((page) => ({
      ...link('Go to', page.title, page.icon, page.path),
      keys: page.key ? ['G', page.key.toUpperCase()] : undefined,
    })),
    ...PAGES.flatMap(({ commands: more = {}, icon }) =>
      Object.entries(more).map(([title, href]) => link('Actions', title, icon, href)),
    ),
    ...THEMES.map(({ value, label, icon }) => ({
      id: value,
      group: 'Actions',
      title: label,
      icon,
      run: () => setTheme(value),
    })),
    ...agents.map(({ id, name }) => link('Agents', name, Bot, `/agents/${id}`)),
    ...(sessions ?? []).map(({ id, title }) =>
      link('Sessions', titleOf({ id, title }), MessagesSquare, `/sessions/${id}`),
    ),
  ];
  const words = search.toLowerCase().split(/\s+/);
  const matching = commands.filter(({ id, title }) =>
    words.every((word) => `${title} ${id}`.toLowerCase().includes(word)),
  );
  const fullText = `/search?q=${encodeURIComponent(search)}`;
  return search
    ? [...matching, link('Search', `Search messages for “${search}”`, Search, fullText)]
    : matching;
}
