import { Plus } from 'lucide-react';
import { useEffect, useEffectEvent, type ComponentType } from 'react';
import { useSearchParam } from '@/lib/use-search-param';
import { useShortcut } from '@/lib/use-shortcut';
import { Button } from './button';
import { openDialog } from './overlay';

interface CreateButtonProps {
  dialog: ComponentType<{ onClose: () => void }>;
  children: string;
}

/** A list's main action. The key `c` does the same, and so does `?new=1` in the URL. */
export function CreateButton({ dialog: Content, children }: CreateButtonProps) {
  const [asked, setAsked] = useSearchParam('new', '');
  const open = () => openDialog((close) => <Content onClose={close} />);
  const onAsked = useEffectEvent(() => {
    setAsked('');
    open();
  });

  useShortcut('c', open);
  useEffect(() => {
    if (asked) onAsked();
  }, [asked]);

  return (
    <Button variant="primary" icon={Plus} onClick={open} aria-keyshortcuts="c">
      {children}
    </Button>
  );
}
