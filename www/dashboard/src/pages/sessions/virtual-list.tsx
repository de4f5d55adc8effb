import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import {
  type MouseEvent,
  type ReactNode,
  type Ref,
  useCallback,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { Button } from '@/ui/button';
import './virtual-list.css';

/** Within this many pixels of the end, the list follows what is added. */
const END_SLACK = 48;
/** Long enough for a row that was opened to be drawn and measured. */
const OPENING_MS = 400;

export interface VirtualListHandle {
  scrollToEnd: () => void;
}

interface VirtualListProps<T> {
  label: string;
  items: readonly T[];
  keyOf: (item: T) => string | number;
  /** A guess, in pixels, for the rows that have not been drawn. */
  rowHeight: number;
  padding?: number;
  /** A row that holds what the user types stays drawn when it is out of sight. */
  isPinned?: (item: T) => boolean;
  /** The row to open at, and to keep in sight when the list shrinks. By default, the last. */
  chosenIndex?: number;
  ref?: Ref<VirtualListHandle>;
  children: (item: T) => ReactNode;
}

/** Draws only the rows in sight. It stays at its end until the user scrolls up. */
export function VirtualList<T>(props: VirtualListProps<T>) {
  const {
    label,
    items,
    keyOf,
    rowHeight,
    padding = 0,
    isPinned,
    chosenIndex,
    ref,
    children,
  } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const [isOpening, setOpening] = useState(false);
  const pinned = useMemo(
    () => (isPinned ? items.flatMap((item, index) => (isPinned(item) ? index : [])) : []),
    [items, isPinned],
  );
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keyOf(items[index] as T), [items, keyOf]),
    estimateSize: () => rowHeight,
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), ...pinned])].sort((a, b) => a - b),
      [pinned],
    ),
    overscan: 6,
    paddingStart: padding,
    paddingEnd: padding,
    anchorTo: 'end',
    followOnAppend: true,
    scrollEndThreshold: isOpening ? -Infinity : END_SLACK,
  });

  /** What the user opens grows downwards from where it was clicked, even at the end of the list. */
  function holdStill({ target }: MouseEvent) {
    if (!(target as Element).closest('[aria-expanded=false]')) return;
    setOpening(true);
    setTimeout(() => setOpening(false), OPENING_MS);
  }

  const onOpen = useEffectEvent(() => {
    if (chosenIndex === undefined) list.scrollToEnd();
    else list.scrollToIndex(chosenIndex, { align: 'center' });
  });
  // As when the composer grows, a phone shows its keyboard, or a pane opens below.
  const onShrink = useEffectEvent((pixels: number) => {
    if (chosenIndex !== undefined) list.scrollToIndex(chosenIndex);
    else if (list.isAtEnd(END_SLACK + pixels)) list.scrollToEnd();
  });

  useImperativeHandle(ref, () => list, [list]);
  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    let height = element.clientHeight;
    const observer = new ResizeObserver(() => {
      if (element.clientHeight < height) onShrink(height - element.clientHeight);
      height = element.clientHeight;
    });
    onOpen();
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  return (
    <div className="virtual" onClickCapture={holdStill}>
      <div
        ref={scroller}
        className="virtual-scroller"
        role="region"
        aria-label={label}
        tabIndex={0}
      >
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ key, index, start }) => (
            <div key={key} ref={list.measureElement} data-index={index} style={{ top: start }}>
              {children(items[index] as T)}
            </div>
          ))}
        </div>
      </div>
      {!list.isAtEnd(END_SLACK) && (
        <Button size="small" icon={ArrowDown} onClick={() => list.scrollToEnd()}>
          Latest
        </Button>
      )}
    </div>
  );
}
