// The entry for GNOME 45 and later.
import * as keyboards from 'resource:///org/gnome/shell/misc/keyboardManager.js';
import * as main from 'resource:///org/gnome/shell/ui/main.js';
import { serve } from './server.js';

export default class Deskhand {
  enable() {
    this.stop = serve({ main, keyboards });
  }

  disable() {
    this.stop();
  }
}
