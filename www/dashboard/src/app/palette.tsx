import { Dialog } from '@base-ui/react/dialog';
import { Search } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import { openDialog } from '@/ui/overlay';
import { useCommands, type Command } from './commands';
import '@/ui/dialog.css';
import '@/ui/popup.css';
import './palette.css';

const MAX_SHOWN = 60;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' });

export const openPalette = () => openDialog((close) => <Palette onClose={close} />);

function Palette({ onClose }: { onClose: () => void }) {
  const [search, setSearch] = useState('');
  const [position, setPosition] = useState(0);
  const commands = useCommands(search.trim()).slice(0, MAX_SHOWN);
  const active = commands[position];

  function run(command: Command) {
    onClose();
    command.run();
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (!active || event.nativeEvent.isComposing) return;
    if (step) setPosition((position + step + commands.length) % commands.length);
    else if (event.key === 'Enter') run(active);
    else return;
    event.preventDefault();
  }

  const row = (command: Command, index: number) => (
    <div
      key={command.id}
      id={`command-${index}`}
      ref={command === active ? reveal : undefined}
      role="option"
      className="popup-item"
      aria-selected={command === active}
      data-highlighted={command === active || undefined}
      onPointerMove={() => setPosition(index)}
      onClick={() => run(command)}
    >
      <command.icon aria-hidden />
      <span className="truncate">{command.title}</span>
      <span className="palette-keys wide-only" aria-hidden>
        {command.keys?.map((key, place) => (
          <kbd key={place}>{key}</kbd>
        ))}
      </span>
    </div>
  );

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog palette" aria-label="Command palette">
          <label className="palette-search">
            <Search aria-hidden />
            <input
              autoFocus
              role="combobox"
              aria-label="Search"
              aria-expanded={Boolean(active)}
              aria-controls="commands"
              aria-activedescendant={active && `command-${position}`}
              placeholder="Search pages, actions, agents and sessions"
              value={search}
              onChange={(event) => {
                setSearch(event.target.value);
                setPosition(0);
              }}
              onKeyDown={onKeyDown}
            />
          </label>
          <div id="commands" role="listbox" aria-label="Results" hidden={!commands.length}>
            {[...new Set(commands.map(({ group }) => group))].map((group) => (
              <div key={group} role="group" aria-label={group}>
                <p aria-hidden>{group}</p>
                {commands.map((command, index) => command.group === group && row(command, index))}
              </div>
            ))}
          </div>
          {!commands.length && <p className="palette-empty">Nothing matches.</p>}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
