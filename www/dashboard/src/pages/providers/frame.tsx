import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { Page } from '@/ui/page';
import { Tabs } from '@/ui/tabs';

const TABS = [
  { value: '/providers', label: 'Providers' },
  { value: '/providers/presets', label: 'Presets' },
  { value: '/providers/prices', label: 'Prices' },
];

/** What the three lists share. */
export function ProvidersFrame({
  action,
  filter,
  children,
}: {
  action: ReactNode;
  filter?: ReactNode;
  children: ReactNode;
}) {
  const [location, navigate] = useLocation();
  return (
    <Page
      title="Providers"
      layout="flush"
      actions={action}
      toolbar={
        <>
          <Tabs label="Lists" options={TABS} value={location} onChange={navigate} />
          <span className="push" />
          {filter}
        </>
      }
    >
      {children}
    </Page>
  );
}
