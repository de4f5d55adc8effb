import { Monitor, Moon, Sun } from 'lucide-react';
import { createStore } from './store';

export const THEMES = [
  { value: 'system', label: 'System theme', icon: Monitor },
  { value: 'light', label: 'Light theme', icon: Sun },
  { value: 'dark', label: 'Dark theme', icon: Moon },
] as const;

type Theme = (typeof THEMES)[number]['value'];

const STORAGE_KEY = 'theme';
const theme = createStore<Theme>('system');

export const useTheme = theme.useValue;

export function applyTheme() {
  theme.set((localStorage.getItem(STORAGE_KEY) as Theme | null) ?? 'system');
  document.documentElement.dataset.theme = theme.get();
}

export function setTheme(choice: Theme) {
  localStorage.setItem(STORAGE_KEY, choice);
  applyTheme();
}
