import { Menu, SearchX, WifiOff } from 'lucide-react';
import { Route, Switch, useLocation } from 'wouter';
import { useChanges, useConnection } from '@/api/changes';
import { useShortcut } from '@/lib/use-shortcut';
import { PAGES } from '@/pages/registry';
import { IconButton, LinkButton } from '@/ui/button';
import { openDialog } from '@/ui/overlay';
import { Page } from '@/ui/page';
import { Empty } from '@/ui/states';
import { Boundary } from './boundary';
import { Drawer } from './drawer';
import { openPalette } from './palette';
import { Sidebar } from './sidebar';
import './shell.css';

const ROUTES = PAGES.flatMap((page) => Object.entries(page.routes));

function NotFound() {
  return (
    <Page title="Not found">
      <Empty
        icon={SearchX}
        title="There is no such page"
        action={<LinkButton href="/">Go to the overview</LinkButton>}
      />
    </Page>
  );
}

function OfflineBar() {
  return (
    <div role="status">
      {useConnection() === 'offline' && (
        <p className="offline">
          <WifiOff aria-hidden />
          The server cannot be reached, so this may be out of date. Reconnecting…
        </p>
      )}
    </div>
  );
}

export function Shell() {
  const [location] = useLocation();
  useChanges();
  useShortcut('mod+k', openPalette);

  return (
    <div className="shell">
      <a className="skip-link button" data-variant="primary" href="#main">
        Skip to the page
      </a>
      <Sidebar className="wide-only" />
      <main id="main" tabIndex={-1}>
        <IconButton
          label="Navigation"
          icon={Menu}
          className="drawer-button"
          onClick={() => openDialog((close) => <Drawer onClose={close} />)}
        />
        <Boundary resetKey={location}>
          <Switch>
            {ROUTES.map(([path, component]) => (
              <Route key={path} path={path} component={component} />
            ))}
            <Route component={NotFound} />
          </Switch>
        </Boundary>
        <OfflineBar />
      </main>
    </div>
  );
}
