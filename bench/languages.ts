// How many interface labels are read exactly, with all twelve languages set at once.
// npx tsx bench/languages.ts [APP] [COUNT] [LANGUAGES]. The reader was tuned on the labels of thunar, gtk30, kio5,
// ktexteditor5 and gnumeric.
import { withDeadline } from '../main/core/deadline.js';
import { withBarePixels } from '../main/service/bare-pixels.js';
import { settingsSchema } from '../main/settings/schema.js';
import { center, containsPoint } from '../native/contract/geometry.js';
import { drawLabels, labelsOf, TWELVE } from './translated-labels.js';

const [app = 'mousepad', count = '240', only] = process.argv.slice(2);

await withBarePixels(':memory:', settingsSchema.parse({ ocr_languages: TWELVE }), async (pixels) => {
  for (const language of only?.split(',') ?? TWELVE) {
    const texts = labelsOf(app, language, Number(count));
    const { frame, labels } = await drawLabels(texts.map((text) => ({ language, text })));
    const started = performance.now();
    const { figures } = await withDeadline(600_000, (deadline) => pixels.scan(frame, deadline));
    const each = Math.round((performance.now() - started) / labels.length);
    const misses = labels.flatMap(({ text, cell }) => {
      const read = figures.filter(({ bounds }) => containsPoint(cell, center(bounds))).map(({ name }) => name);
      return read.includes(text) ? [] : [`${text} → ${read.join(' | ')}`];
    });
    console.log(
      `${language}: ${labels.length - misses.length} of ${labels.length}, ${each} ms each. ${misses.join('; ')}`,
    );
  }
});
