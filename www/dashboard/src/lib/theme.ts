import { createStore } from './store';

export type Theme = 'system' | 'light' | 'dark';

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
