import { ChevronRight } from 'lucide-react';
import { createContext, type ReactNode, use, useState } from 'react';

/** What the user has opened and closed. Rows are unmounted when they scroll out of sight. */
export const Choices = createContext(new Map<string, boolean>());

interface DisclosureProps {
  id: string;
  summary: ReactNode;
  /** Holds until the user chooses. */
  isOpenByDefault?: boolean;
  children: ReactNode;
}

export function Disclosure({ id, summary, isOpenByDefault = false, children }: DisclosureProps) {
  const choices = use(Choices);
  const [choice, setChoice] = useState(choices.get(id));
  const isOpen = choice ?? isOpenByDefault;

  function toggle() {
    choices.set(id, !isOpen);
    setChoice(!isOpen);
  }

  return (
    <div className="disclosure">
      <button type="button" aria-expanded={isOpen} onClick={toggle}>
        {summary}
        <ChevronRight aria-hidden />
      </button>
      {isOpen && <div>{children}</div>}
    </div>
  );
}
