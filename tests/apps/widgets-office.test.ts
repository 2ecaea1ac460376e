import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { taskSuite } from '../tasks/suite.js';
import { openOffice, paragraph } from './editors/office.js';

taskSuite([
  {
    name: 'writer: drop-downs, spin buttons and radio buttons are set by their labels',
    async run(bench) {
      const { agent } = bench;
      const { saved } = await openOffice(bench, 'text', paragraph('Tea'));
      await agent.call('menu', { path: 'Format > Page Style' });
      await agent.call('click', { name: 'Page', role: 'tab' });
      expect(await agent.call('observe', { mode: 'full' })).toMatch(/combobox "Format" = "(A4|Letter)"/);
      const fill = async (values: object) =>
        (await agent.try('fill_form', { fields: Object.entries(values).map(([name, value]) => ({ name, value })) }))
          .text;
      expect(await fill({ Format: 'A55' })).toMatch(/^not_found[^]*"A5"/);
      expect(await fill({ Format: 'A5', Landscape: 'true', Top: '1.5' })).toMatch(/^filled 3 fields: confirmed/);
      await agent.call('click', { name: 'OK' });
      await saved();
      const layout = /<style:page-layout-properties fo:page-width[^>]*>/.exec(
        readFileSync(bench.file('letter.fodt'), 'utf8'),
      )![0];
      expect(layout).toMatch(/page-width="(8\.2\d*in|21(\.\d+)?cm)".*landscape.*margin-top="1\.(5|499)/);
    },
  },
]);
