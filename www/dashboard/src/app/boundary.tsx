import { TriangleAlert } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Button } from '@/ui/button';
import { Empty } from '@/ui/states';

interface Props {
  /** A new value tries again. */
  resetKey?: string;
  children: ReactNode;
}

/** Catches a page that throws, or whose code cannot be fetched, as after an upgrade. */
export class Boundary extends Component<Props, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  override componentDidUpdate(previous: Props) {
    if (previous.resetKey !== this.props.resetKey) this.setState({ failed: false });
  }

  override render() {
    if (!this.state.failed) return this.props.children;
    return (
      <Empty
        icon={TriangleAlert}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        The server may be out of reach, or may have been upgraded since this tab was opened.
      </Empty>
    );
  }
}
