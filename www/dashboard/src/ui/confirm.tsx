import type { ReactNode } from 'react';
import { FormDialog } from './dialog';
import { openDialog } from './overlay';

interface Confirmation {
  title: string;
  description: ReactNode;
  submit: string;
  onSubmit: () => Promise<unknown>;
}

/** Asks before something that cannot be undone, and shows why if it then fails. */
export function confirm(confirmation: Confirmation) {
  openDialog((close) => <FormDialog danger onClose={close} {...confirmation} />);
}
