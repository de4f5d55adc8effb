const STORAGE_KEY = 'setup-skipped';

export const skipSetup = () => localStorage.setItem(STORAGE_KEY, 'yes');
export const wasSetupSkipped = () => localStorage.getItem(STORAGE_KEY) !== null;
