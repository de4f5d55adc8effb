import { Search } from 'lucide-react';
import { useRef } from 'react';
import { useShortcut } from '@/lib/use-shortcut';
import './input.css';

interface SearchInputProps {
  label: string;
  value: string;
  autoFocus?: boolean;
  onChange: (value: string) => void;
}

/** The filter of a list, which `/` focuses. */
export function SearchInput({ label, value, autoFocus, onChange }: SearchInputProps) {
  const input = useRef<HTMLInputElement>(null);
  useShortcut('/', () => input.current?.focus());

  return (
    <label className="input search-input">
      <Search aria-hidden />
      <input
        ref={input}
        type="search"
        autoFocus={autoFocus}
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
      <kbd className="wide-only" aria-hidden>
        /
      </kbd>
    </label>
  );
}
