import { Radio } from '@base-ui/react/radio';
import { RadioGroup } from '@base-ui/react/radio-group';
import { Tabs as Base } from '@base-ui/react/tabs';
import type { LucideIcon } from 'lucide-react';
import './tabs.css';

interface ChoiceProps<T extends string> {
  label: string;
  options: readonly { value: T; label: string; icon?: LucideIcon }[];
  value: T;
  onChange: (value: T) => void;
}

/** Chooses between views. The caller renders the chosen one. */
export function Tabs<T extends string>({ label, options, value, onChange }: ChoiceProps<T>) {
  return (
    <Base.Root className="tabs" value={value} onValueChange={(next: T) => onChange(next)}>
      <Base.List aria-label={label}>
        {options.map(({ icon: Icon, ...option }) => (
          <Base.Tab key={option.value} value={option.value}>
            {Icon && <Icon aria-hidden />}
            {option.label}
          </Base.Tab>
        ))}
      </Base.List>
    </Base.Root>
  );
}

/** Chooses one of a few values. An option with an icon shows only that. */
export function Segmented<T extends string>({ label, options, value, onChange }: ChoiceProps<T>) {
  return (
    <RadioGroup
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next)}
    >
      {options.map(({ icon: Icon, ...option }) => (
        <Radio.Root
          key={option.value}
          value={option.value}
          aria-label={option.label}
          title={Icon && option.label}
        >
          {Icon ? <Icon aria-hidden /> : option.label}
        </Radio.Root>
      ))}
    </RadioGroup>
  );
}
