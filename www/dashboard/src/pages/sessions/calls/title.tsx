import { type CallRequest, describeCall } from './describe';
import './calls.css';

export function CallTitle({ call }: { call: CallRequest }) {
  const { icon: Icon, verb, subject } = describeCall(call);
  return (
    <span className="call-title">
      <Icon aria-hidden />
      <span className="truncate">{verb}</span> <code className="truncate">{subject}</code>
    </span>
  );
}
