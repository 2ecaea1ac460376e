import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { BrowserWindow } from 'electron';
import { EXPORT_FILES, exportName } from '../supervision/supervisor/protocol.js';
import { checkedExport } from '../supervision/supervisor/requests.js';
import type { Host } from './host.js';
import { consoleOptions } from './window-options.js';

/** Closing the console leaves the app in the tray. */
export class ConsoleWindow {
  private window: BrowserWindow | undefined;

  constructor(private readonly host: Host) {
    host.pages.handle('console', 'call', (_window, method, argument) => host.session.call(method, argument));
    host.pages.handle('console', 'exportAudit', (window, request) => this.exportAudit(window, request));
  }

  show(): void {
    if (this.window) {
      if (this.window.isMinimized()) this.window.restore();
      this.window.show();
      return;
    }
    const { electron, pages } = this.host;
    const { workArea } = electron.screen.getPrimaryDisplay();
    const options = consoleOptions(electron.nativeTheme.shouldUseDarkColors, workArea);
    const window = (this.window = pages.create('console', options));
    window.once('ready-to-show', () => window.show());
    window.on('closed', () => (this.window = undefined));
    pages.load(window);
  }

  private async exportAudit(window: BrowserWindow, request: unknown): Promise<string | null> {
    const wanted = checkedExport(request);
    const { name, extension } = EXPORT_FILES[wanted.format];
    const { canceled, filePath } = await this.host.electron.dialog.showSaveDialog(window, {
      title: 'run' in wanted ? 'Export the run' : 'Export the audit log',
      defaultPath: exportName(wanted),
      filters: [{ name, extensions: [extension] }],
      properties: ['showOverwriteConfirmation'],
    });
    if (canceled) return null;
    // An export that fails must not take the place of an earlier one.
    const draft = `${filePath}.part`;
    try {
      await pipeline(this.host.session.exportAudit(request), createWriteStream(draft));
      await rename(draft, filePath);
    } finally {
      await rm(draft, { force: true });
    }
    return filePath;
  }
}
