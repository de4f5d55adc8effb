import { Menu } from '@base-ui/react/menu';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import { IconButton } from './button';
import './popup.css';

export interface MenuAction {
  label: string;
  icon: LucideIcon;
  run: () => unknown;
  danger?: boolean;
}

/** A button that opens a menu. An action that does not apply may be given as `false`. */
export function ActionMenu({ label, actions }: { label: string; actions: (MenuAction | false)[] }) {
  const offered = actions.filter((action) => action !== false);
  if (!offered.length) return null;
  return (
    <Menu.Root>
      <Menu.Trigger render={<IconButton label={label} icon={Ellipsis} size="small" />} />
      <Menu.Portal>
        <Menu.Positioner align="end" sideOffset={4}>
          <Menu.Popup className="popup">
            {offered.map(({ icon: Icon, ...action }) => (
              <Menu.Item
                key={action.label}
                className="popup-item"
                data-tone={action.danger ? 'danger' : undefined}
                onClick={() => action.run()}
              >
                <Icon aria-hidden />
                {action.label}
              </Menu.Item>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
