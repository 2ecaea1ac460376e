import { type ComponentType, useEffect } from 'react';
import { pageOf, useAddress } from '../design/address.js';
import type { IconName } from '../design/Icon.js';
import { ConnectPage } from './connect/ConnectPage.js';
import { DoctorPage } from './doctor/DoctorPage.js';
import { LivePage } from './live/LivePage.js';
import { LogPage } from './log/LogPage.js';
import { PolicyPage } from './policy/PolicyPage.js';
import { RunsPage } from './runs/RunsPage.js';
import { SecretsPage } from './secrets/SecretsPage.js';
import { useService } from './service.js';
import { SettingsPage } from './settings/SettingsPage.js';

export interface Page {
  address: string;
  title: string;
  icon: IconName;
  Content: ComponentType;
}

const LIVE: Page = { address: '#live', title: 'Live', icon: 'screen', Content: LivePage };
const CONNECT: Page = { address: '#connect', title: 'Connect', icon: 'plug', Content: ConnectPage };

export const PAGES: Page[] = [
  LIVE,
  { address: '#runs', title: 'Runs', icon: 'film', Content: RunsPage },
  { address: '#log', title: 'Audit log', icon: 'log', Content: LogPage },
  { address: '#policy', title: 'Policy', icon: 'shield', Content: PolicyPage },
  { address: '#secrets', title: 'Secrets', icon: 'lock', Content: SecretsPage },
  CONNECT,
  { address: '#doctor', title: 'Doctor', icon: 'pulse', Content: DoctorPage },
  { address: '#settings', title: 'Settings', icon: 'sliders', Content: SettingsPage },
];

/** The page that the address names. With none named: Connect until an agent has been here, and then Live. */
export function usePage(): Page | undefined {
  const { api } = useService();
  const address = pageOf(useAddress());
  const page = PAGES.find((candidate) => candidate.address === address);
  useEffect(() => {
    if (page) return;
    let wanted = true;
    void Promise.all([api.audit({ limit: 1 }), api.clients()])
      .then(([log, clients]) => (log.rows.length + clients.length === 0 ? CONNECT : LIVE))
      .catch(() => LIVE)
      // A click changes the address some time before this effect hears of it.
      .then((first) => wanted && location.hash === address && location.replace(first.address));
    return () => void (wanted = false);
  }, [api, page, address]);
  return page;
}
