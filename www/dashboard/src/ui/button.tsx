import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useShortcut } from '@/lib/use-shortcut';
import './button.css';

interface Look {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'small' | 'medium';
  icon?: LucideIcon;
}

type ButtonProps = Look & ComponentProps<'button'> & { busy?: boolean };

export const Spinner = () => <LoaderCircle className="spinner" aria-hidden />;

export function Button({ variant, size, icon: Icon, busy, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      {...props}
      className={`button ${props.className ?? ''}`}
      data-variant={variant ?? 'secondary'}
      data-size={size}
      // A disabled button would lose the focus.
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : props.onClick}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button variant="ghost" aria-label={label} title={label} data-square {...props} />;
}

type LinkButtonProps = Look & { href: string; shortcut?: string; children: ReactNode };

export function LinkButton({
  variant,
  size,
  icon: Icon,
  href,
  shortcut,
  children,
}: LinkButtonProps) {
  const [, navigate] = useLocation();
  useShortcut(shortcut, () => navigate(href));

  return (
    <Link href={href} className="button" data-variant={variant ?? 'secondary'} data-size={size}>
      {Icon && <Icon aria-hidden />}
      {children}
    </Link>
  );
}
