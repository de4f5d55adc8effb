// Every page. The routes, the navigation, the shortcuts and the command palette all come from here.
import {
  BookOpen,
  Bot,
  Box,
  Brain,
  Cpu,
  Files,
  Gauge,
  Inbox,
  KeyRound,
  MessagesSquare,
  Plug,
  Puzzle,
  Rocket,
  ScrollText,
  Search,
  Settings,
  Wallet,
  type LucideIcon,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { lazy } from '@/app/lazy';
import { SECTIONS } from './settings/sections';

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
  {
    title: 'Sessions',
    path: '/sessions',
    icon: MessagesSquare,
    group: 'Work',
    key: 's',
    routes: {
      '/sessions': lazy(() => import('./sessions/sessions')),
      '/sessions/new': lazy(() => import('./sessions/new-session')),
      '/sessions/:id/:view?/:panel?': lazy(() => import('./sessions/session')),
    },
    commands: { 'New session': '/sessions/new' },
  },
  {
    title: 'Search sessions',
    path: '/search',
    icon: Search,
    routes: { '/search': lazy(() => import('./search/search')) },
  },
  {
    title: 'Approvals',
    path: '/approvals',
    icon: Inbox,
    group: 'Work',
    key: 'i',
    routes: { '/approvals': lazy(() => import('./approvals/approvals')) },
  },
  {
    title: 'Agents',
    path: '/agents',
    icon: Bot,
    group: 'Work',
    key: 'a',
    routes: {
      '/agents': lazy(() => import('./agents/agents')),
      '/agents/new': lazy(() => import('./agents/new-agent')),
      '/agents/:id/:view?': lazy(() => import('./agents/agent')),
    },
    commands: { 'New agent': '/agents/new' },
  },
  {
    title: 'Files',
    path: '/files',
    icon: Files,
    group: 'Work',
    key: 'f',
    routes: { '/files': lazy(() => import('./files/files')) },
  },
  {
    title: 'Memory',
    path: '/memory',
    icon: Brain,
    group: 'Work',
    key: 'm',
    routes: {
      '/memory': lazy(() => import('./memory/stores')),
      '/memory/:id/memories/:memoryId/:view?': lazy(() => import('./memory/memory')),
      '/memory/:id/:view?': lazy(() => import('./memory/store')),
    },
    commands: { 'New memory store': '/memory?new=1' },
  },
  {
    title: 'Skills',
    path: '/skills',
    icon: Puzzle,
    group: 'Configure',
    routes: {
      '/skills': lazy(() => import('./skills/skills')),
      '/skills/:id/:version?': lazy(() => import('./skills/skill')),
    },
    commands: { 'Upload a skill': '/skills?new=1' },
  },
  {
    title: 'Environments',
    path: '/environments',
    icon: Box,
    group: 'Configure',
    key: 'e',
    routes: {
      '/environments': lazy(() => import('./environments/environments')),
      '/environments/:id': lazy(() => import('./environments/environment')),
    },
    commands: { 'New environment': '/environments?new=1' },
  },
  {
    title: 'Providers',
    path: '/providers',
    icon: Plug,
    group: 'Configure',
    key: 'p',
    routes: {
      '/providers': lazy(() => import('./providers/providers')),
      '/providers/presets': lazy(() => import('./providers/presets')),
      '/providers/prices': lazy(() => import('./providers/prices')),
    },
    commands: {
      'New provider': '/providers?new=1',
      'Show presets': '/providers/presets',
      'New preset': '/providers/presets?new=1',
      'Show prices': '/providers/prices',
    },
  },
  {
    title: 'Budgets',
    path: '/budgets',
    icon: Wallet,
    group: 'Configure',
    key: 'b',
    routes: { '/budgets': lazy(() => import('./budgets/budgets')) },
    commands: { 'New budget': '/budgets?new=1' },
  },
  {
    title: 'API keys',
    path: '/keys',
    icon: KeyRound,
    group: 'Configure',
    key: 'k',
    routes: { '/keys': lazy(() => import('./keys/keys')) },
    commands: { 'New API key': '/keys?new=1' },
  },
  {
    title: 'Settings',
    path: '/settings',
    icon: Settings,
    group: 'Configure',
    key: ',',
    routes: { '/settings/:section?': lazy(() => import('./settings/settings')) },
    commands: Object.fromEntries(
      SECTIONS.map(({ label, value }) => [`Settings: ${label}`, `/settings/${value}`]),
    ),
  },
  {
    title: 'Runner',
    path: '/runner',
    icon: Cpu,
    group: 'Operate',
    key: 'r',
    routes: { '/runner': lazy(() => import('./runner/runner')) },
  },
  {
    title: 'Logs',
    path: '/logs',
    icon: ScrollText,
    group: 'Operate',
    key: 'l',
    routes: { '/logs': lazy(() => import('./logs/logs')) },
  },
  {
    title: 'API reference',
    path: '/reference',
    icon: BookOpen,
    group: 'Operate',
    key: 'd',
    routes: { '/reference/:operation?': lazy(() => import('./reference/reference')) },
  },
  {
    title: 'Get started',
    path: '/welcome',
    icon: Rocket,
    routes: { '/welcome': lazy(() => import('./welcome/welcome')) },
  },
];
