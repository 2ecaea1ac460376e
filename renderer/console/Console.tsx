import { type ReactNode, useEffect, useRef } from 'react';
import type { SupervisorState } from '../../main/supervision/supervisor/api.js';
import logo from '../../resources/icons/icon.svg';
import { PROMPT_HEADING, PromptCard } from '../approval/PromptCard.js';
import { addressOf } from '../design/address.js';
import { Dialog } from '../design/Dialog.js';
import { Icon } from '../design/Icon.js';
import { Prose, Snippet } from '../design/Snippet.js';
import { Empty, Loading, Notice } from '../design/surfaces.js';
import { useKnown } from '../supervisor/feed.js';
import type { Reach } from '../supervisor/transport.js';
import { Contained } from './Contained.js';
import { type Page, PAGES, usePage } from './pages.js';
import { useService } from './service.js';
import { StatusBar } from './StatusBar.js';
import { useTabIcon } from './tab-icon.js';
import { Toasts } from './toasts.js';

const NO_LINK = 'A link opens the console once, in one tab, so that an agent cannot reuse it. Run this for another.';

export function Console(): ReactNode {
  const { feed, setPreferences } = useService();
  const reach = useKnown(feed, 'reach');
  const state = useKnown(feed, 'state');
  useTabIcon(reach === 'open' ? state?.activity : undefined);
  if (!state || reach === 'locked') return <Doorway reach={reach} />;
  return (
    <Toasts>
      <Workspace state={state} lost={reach === 'lost'} />
      {!setPreferences && <PromptDialog queued={state.queued} />}
    </Toasts>
  );
}

/** What shows before the console is open. */
function Doorway({ reach }: { reach: Reach }): ReactNode {
  const refusal = useKnown(useService().feed, 'refusal');
  return (
    <main className="doorway">
      <Brand />
      <div className="card">
        {reach === 'locked' ? (
          <Empty
            icon="lock"
            title="This tab needs a new link"
            action={<Snippet text="deskhand console" name="command" />}
          >
            <Prose text={refusal ?? NO_LINK} />
          </Empty>
        ) : reach === 'lost' ? (
          <Empty
            icon="warning"
            tone="danger"
            title="Deskhand does not answer"
            action={<Snippet text="deskhand serve" name="command" />}
          >
            This page keeps trying. If the service has stopped, start it again.
          </Empty>
        ) : (
          <Loading>Connecting…</Loading>
        )}
      </div>
    </main>
  );
}

function Brand(): ReactNode {
  return (
    <div className="brand">
      <img src={logo} alt="" width="28" height="28" />
      <span>Deskhand</span>
    </div>
  );
}

function Workspace({ state, lost }: { state: SupervisorState; lost: boolean }): ReactNode {
  const page = usePage();
  const main = useRef<HTMLElement>(null);
  useEffect(() => void main.current?.scrollTo(0, 0), [page]);
  return (
    <div className="workspace">
      <Navigation page={page} state={state} />
      <StatusBar title={page?.title} state={state} lost={lost} />
      <main ref={main}>
        {lost && (
          <Notice tone="danger">
            <strong>Deskhand does not answer.</strong> What you see may be out of date. This page keeps trying.
          </Notice>
        )}
        <div className="page" inert={lost}>
          <Contained key={page?.address}>{page ? <page.Content /> : <Loading />}</Contained>
        </div>
      </main>
    </div>
  );
}

function Navigation({ page, state }: { page: Page | undefined; state: SupervisorState }): ReactNode {
  return (
    <nav className="sidebar" aria-label="Pages">
      <Brand />
      {PAGES.map(({ address, title, icon }) => (
        <a
          key={address}
          href={address === page?.address ? addressOf(address, { run: '' }) : addressOf(address)}
          title={title}
          aria-current={address === page?.address ? 'page' : undefined}
        >
          <Icon name={icon} size={18} />
          <span>{title}</span>
          {address === '#policy' && state.policyNeedsAttention && (
            <i className="dot" role="img" aria-label="needs attention" />
          )}
        </a>
      ))}
      <p className="soft small">Version {state.version}</p>
    </nav>
  );
}

function PromptDialog({ queued }: { queued: number }): ReactNode {
  const { api, feed } = useService();
  const prompt = useKnown(feed, 'prompt');
  if (!prompt) return null;
  return (
    <Dialog key={prompt.id} role="alertdialog" aria-labelledby={PROMPT_HEADING} closedby="none">
      <PromptCard prompt={prompt} queued={queued} answer={(answer) => api.answer(answer)} pause={() => api.pause()} />
    </Dialog>
  );
}
