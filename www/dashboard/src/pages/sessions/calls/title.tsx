import { type CallRequest, describeCall } from './describe';
import './calls.css';

/** One line. When open, by `isOpen` or in a disclosure, an argument wraps so that all of it shows. */
export function CallTitle({ call, isOpen }: { call: CallRequest; isOpen?: boolean }) {
  const { icon: Icon, verb, subject, argument } = describeCall(call);
  return (
    <span className="call-title" data-open={isOpen || undefined}>
      <Icon aria-hidden />
      <span className="truncate">{verb}</span> <code data-argument={argument}>{subject}</code>
    </span>
  );
}
