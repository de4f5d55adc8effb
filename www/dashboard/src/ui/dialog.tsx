import { Dialog as Base } from '@base-ui/react/dialog';
import type { ReactNode } from 'react';
import { Button } from './button';
import { Form, FormActions } from './form';
import './dialog.css';

interface DialogProps {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  wide?: boolean;
  children?: ReactNode;
}

/** Open for as long as it is rendered. A stray click outside does not throw away what was typed. */
export function Dialog({ title, description, onClose, wide, children }: DialogProps) {
  return (
    <Base.Root open onOpenChange={onClose} disablePointerDismissal>
      <Base.Portal>
        <Base.Backdrop className="backdrop" />
        <Base.Popup className="dialog stack" data-wide={wide || undefined}>
          <div className="dialog-heading">
            <Base.Title>{title}</Base.Title>
            {description && <Base.Description className="muted">{description}</Base.Description>}
          </div>
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

interface FormDialogProps extends DialogProps {
  submit: string;
  danger?: boolean;
  /** The dialog closes when this succeeds. */
  onSubmit: () => Promise<unknown>;
}

/** A form in a dialog. Without fields, it is a confirmation. */
export function FormDialog({ submit, danger, onSubmit, children, ...dialog }: FormDialogProps) {
  return (
    <Dialog {...dialog}>
      <Form onSubmit={() => onSubmit().then(dialog.onClose)}>
        {children}
        <FormActions submit={submit} danger={danger}>
          <Button onClick={dialog.onClose}>Cancel</Button>
        </FormActions>
      </Form>
    </Dialog>
  );
}
