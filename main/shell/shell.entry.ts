// Electron's main script. Importing it under plain Node would start a download of Electron.
import * as electron from 'electron';
import { launch } from './launch.js';

// Not awaited: `ready` comes only after this module has finished, so waiting for it here would never end.
void launch(electron);
