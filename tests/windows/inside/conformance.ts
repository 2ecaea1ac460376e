// Runs the checks that both back ends share, through real brokers.
import { built } from '../../../main/core/installation.js';
import { openDesktop } from '../../../native/broker/open-desktop.js';
import type { Desktop } from '../../../native/contract/desktop.js';
import { CHECKS } from '../../conformance/checks.js';
import type { Fixture } from '../../conformance/fixture.js';
import { host } from './backends.js';

let desktop: Desktop;
let fixture: Fixture;

export async function open(paths: { folder: string; editor: string; form: string }): Promise<void> {
  desktop = await openDesktop({
    script: built('broker.js'),
    env: process.env,
    backend: host.options,
    log: console.error,
  });
  fixture = {
    folder: paths.folder,
    editor: (file) => ({ command: paths.editor, args: [file] }),
    editorApp: 'editor',
    openDialogKeys: ['ctrl', 'o'],
    openMenuKeys: ['alt', 'f'],
    controls: { launch: { command: paths.form, args: [`${paths.folder}\\form`] }, button: 'Save', checkbox: 'I agree' },
  };
}

export const run = (name: string) => CHECKS.find((check) => check.name === name)!.run(desktop, fixture);
export const close = () => desktop.close();
