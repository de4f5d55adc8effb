import { Autocomplete } from '@base-ui/react/autocomplete';
import { Field, type FieldProps } from './fields';
import './popup.css';

const MAX_SHOWN = 50;

interface SuggestFieldProps extends FieldProps {
  suggestions: string[];
  value: string;
  onChange: (value: string) => void;
}

/** A text field that offers values, and takes any other too. */
export function SuggestField({ suggestions, value, onChange, ...field }: SuggestFieldProps) {
  return (
    <Field {...field}>
      <Autocomplete.Root
        items={suggestions}
        limit={MAX_SHOWN}
        value={value}
        onValueChange={(next) => onChange(next)}
        openOnInputClick
      >
        <Autocomplete.Input className="input" />
        <Autocomplete.Portal>
          <Autocomplete.Positioner align="start" sideOffset={4}>
            <Autocomplete.Popup className="popup">
              <Autocomplete.List>
                {(item: string) => (
                  <Autocomplete.Item key={item} value={item} className="popup-item">
                    {item}
                  </Autocomplete.Item>
                )}
              </Autocomplete.List>
            </Autocomplete.Popup>
          </Autocomplete.Positioner>
        </Autocomplete.Portal>
      </Autocomplete.Root>
    </Field>
  );
}
