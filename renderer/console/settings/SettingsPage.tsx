import { type ReactNode, useState } from 'react';
import type { SettingInfo, SettingValue, SupervisorApi } from '../../../main/supervision/supervisor/api.js';
import type { TrayPreferences } from '../../../preload/bridges.js';
import { Segments, Switch } from '../../design/controls.js';
import { Card, Notice } from '../../design/surfaces.js';
import { useKnown } from '../../supervisor/feed.js';
import { Answered } from '../Answered.js';
import { ConfirmButton } from '../Confirm.js';
import { useQuery, useService } from '../service.js';
import { applyTheme, savedTheme, type Theme, THEMES } from '../theme.js';
import { useAction } from '../toasts.js';
import { grouped } from './groups.js';
import { Row, SettingRow } from './SettingRow.js';
import './settings.css';

const TRAY_SWITCHES: [keyof TrayPreferences, string, string][] = [
  ['overlay', 'Overlay', "Draw the agent's marks on your screen while it works."],
  ['startAtLogin', 'Start at login', 'Wait in the tray, ready for an agent.'],
];

const askSettings = (api: SupervisorApi): Promise<SettingInfo[]> => api.settings();

export function SettingsPage(): ReactNode {
  const { api } = useService();
  const query = useQuery(askSettings);
  async function save(name: string, value: SettingValue | null): Promise<void> {
    const settings = await api.saveSetting({ name, value });
    query.update(() => settings);
  }
  async function forget(): Promise<string> {
    await api.clearMemory();
    return 'The screen memory is empty.';
  }
  return (
    <div className="stack column">
      <ThisApp />
      <Answered query={query} what="the settings">
        {(settings) =>
          grouped(settings).map(([title, members]) => (
            <Card key={title} title={title}>
              <ul className="items">
                {members.map((setting) => (
                  <SettingRow key={setting.name} setting={setting} save={(value) => save(setting.name, value)} />
                ))}
                {title === 'Perception' && (
                  <Row
                    label="Remembered screens"
                    meaning="Text that was read from your screen, kept so that it need not be read again."
                  >
                    <ConfirmButton
                      verb="Forget all"
                      question="Forget every remembered screen?"
                      consequence="Agents lose nothing but speed: each screen is read afresh the next time."
                      work={forget}
                    />
                  </Row>
                )}
              </ul>
            </Card>
          ))
        }
      </Answered>
    </div>
  );
}

function ThisApp(): ReactNode {
  const { feed, setPreferences } = useService();
  const tray = useKnown(feed, 'tray');
  const [theme, setTheme] = useState(savedTheme);
  const { run } = useAction();
  const choose = (choice: Theme): void => {
    applyTheme(choice);
    setTheme(choice);
  };
  return (
    <>
      {tray?.problems.map((problem) => (
        <Notice key={problem} tone="warning">
          {problem}
        </Notice>
      ))}
      <Card title="This app">
        <ul className="items">
          <Row label="Theme" meaning="How the console looks.">
            <Segments label="Theme" value={theme} options={THEMES} onChange={choose} />
          </Row>
          {tray &&
            setPreferences &&
            TRAY_SWITCHES.map(([name, label, meaning]) => (
              <Row key={name} label={label} meaning={meaning}>
                <Switch
                  aria-label={label}
                  checked={tray[name]}
                  onChange={(on) => run(() => setPreferences({ [name]: on }))}
                />
              </Row>
            ))}
        </ul>
      </Card>
    </>
  );
}
