import { Button } from './button';
import { Snippet } from './copy';
import { Dialog } from './dialog';
import { openDialog } from './overlay';

/** Shows a new key, the one time that the server gives it out. */
export function showSecret({ name, secret_key = '' }: { name: string; secret_key?: string }) {
  openDialog((close) => (
    <Dialog
      title={`Copy the key “${name}”`}
      description="Only its hash is stored, so it cannot be shown again."
      onClose={close}
    >
      <Snippet text={secret_key} />
      <div className="form-actions">
        <Button variant="primary" onClick={close}>
          Done
        </Button>
      </div>
    </Dialog>
  ));
}
