import type { BrowserWindow } from 'electron';
import { z } from 'zod';
import { messageOf } from '../core/errors.js';
import type { Prompt } from '../supervision/supervisor/api.js';
import type { Host } from './host.js';
import { APPROVAL_WIDTH, approvalOptions } from './window-options.js';

/** Room for the title bar, and for seeing what lies behind. */
const SCREEN_MARGIN = 48;
const contentHeight = z.number().int().positive();

/** A new window for each prompt, so that none ever shows the last one's words. Closing it denies. */
export class ApprovalWindow {
  private shown: { id: string; window: BrowserWindow } | undefined;

  constructor(private readonly host: Host) {
    const { pages, session } = host;
    pages.handle('approval', 'answer', (_window, answer) => session.call('answer', answer));
    pages.handle('approval', 'pause', () => session.api.pause());
    pages.handle('approval', 'present', (window, height) => this.present(window, contentHeight.parse(height)));
  }

  follow(prompt: Prompt | null): void {
    if (prompt?.id === this.shown?.id) return;
    const last = this.shown;
    this.shown = undefined;
    last?.window.destroy();
    if (!prompt) return;

    const { electron, pages, session, log } = this.host;
    const window = pages.create('approval', approvalOptions(electron.nativeTheme.shouldUseDarkColors));
    this.shown = { id: prompt.id, window };
    window.on('closed', () => {
      if (this.shown?.window !== window) return;
      this.shown = undefined;
      session.api.answer({ id: prompt.id, choice: 'deny' }).catch((error: unknown) => log.debug(messageOf(error)));
    });
    pages.load(window);
  }

  /** On the display where the pointer is, which is where the agent last worked or the person is looking. */
  private present(window: BrowserWindow, wanted: number): void {
    const { screen } = this.host.electron;
    const room = screen.getDisplayNearestPoint(screen.getCursorScreenPoint()).workArea;
    const height = Math.min(wanted, room.height - 2 * SCREEN_MARGIN);
    const x = room.x + Math.round((room.width - APPROVAL_WIDTH) / 2);
    const y = room.y + Math.round((room.height - height) / 2);
    // A move to a display of another scale resizes the window, so the size is set after it.
    window.setPosition(x, y);
    window.setContentBounds({ x, y, width: APPROVAL_WIDTH, height });
    window.show();
    window.flashFrame(true);
  }
}
