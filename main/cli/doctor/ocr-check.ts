import { join } from 'node:path';
import { ROOT } from '../../core/installation.js';
import { loadImage } from '../../perception/imaging/image-file.js';
import type { PixelPerception } from '../../perception/pixel-perception.js';
import type { Settings } from '../../settings/schema.js';
import type { DoctorCheck } from '../../supervision/supervisor/api.js';
import { check, ok, timed, warning } from './check.js';

const SAMPLE = join(ROOT, 'resources', 'doctor', 'ocr-sample.png');
const SAMPLE_TEXT = 'Invoice total 4827';

export function ocrCheck(pixels: Pick<PixelPerception, 'readText'>, settings: Settings): Promise<DoctorCheck> {
  const reinstall = `Install Deskhand again${process.platform === 'win32' ? ', and the Microsoft Visual C++ runtime' : ''}.`;
  const remedy = settings.ocr_models ? 'Check the folder that ocr_models names, or unset it.' : reinstall;
  return check('ocr', remedy, async (deadline) => {
    if (!settings.pixels) return warning('The setting has turned it off.', 'Set pixels = true.');
    const [lines, time] = await timed(async () => pixels.readText(await loadImage(SAMPLE), deadline));
    const text = lines.map((line) => line.text).join(' ');
    if (text === SAMPLE_TEXT) return ok(`Read a sample in ${time}.`);
    return warning(`Read ${JSON.stringify(SAMPLE_TEXT)} as ${JSON.stringify(text)}.`, remedy);
  });
}
