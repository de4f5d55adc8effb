// Every page. The routes, the navigation, the shortcuts and the command palette all come from here.
import { Gauge, type LucideIcon } from 'lucide-react';
import { lazy, type ComponentType } from 'react';

export const GROUPS = ['Work', 'Configure', 'Operate'] as const;

export interface PageEntry {
  title: string;
  path: string;
  icon: LucideIcon;
  /** Without one, the page is in the palette but not in the navigation. */
  group?: (typeof GROUPS)[number];
  /** `g`, then this key, goes there. */
  key?: string;
  /** By pattern, tried in order. A module's default export is its page. */
  routes: Record<string, ComponentType>;
  /** More rows for the palette: titles and where they lead. */
  commands?: Record<string, string>;
}

export const PAGES: PageEntry[] = [
  {
    title: 'Overview',
    path: '/',
    icon: Gauge,
    group: 'Work',
    key: 'o',
    routes: { '/': lazy(() => import('./overview/overview')) },
  },
];
