import { expect } from 'vitest';
import { taskSuite } from '../../tasks/suite.js';

const PARAGRAPHS = Array.from({ length: 15 }, (_, index) => `Paragraph ${index + 1} stays.`);

taskSuite([
  {
    name: 'in Writer, select changes no text, set_value changes one paragraph, and quitting closes',
    async run(bench) {
      const { agent } = bench;
      const file = bench.file('letter.txt', `${PARAGRAPHS.join('\n')}\n`);
      const profile = `-env:UserInstallation=file://${bench.file('profile')}`;
      await bench.open('soffice', [profile, '--norestore', '--nologo', '--writer', file]);
      await agent.call('wait', { name: PARAGRAPHS[2] });
      const mark = await agent.mark({ name: PARAGRAPHS[2] });
      for (const target of [{ mark }, { role: 'document' }])
        expect((await agent.try('act', { ...target, action: 'select', value: 'Wiped' })).text).toMatch(
          /^unsupported: .*use type/,
        );
      expect(await agent.call('act', { mark, action: 'set_value', value: 'Third' })).toContain(': confirmed');

      await agent.call('press', { keys: 'ctrl+s', expect: 'Use Text Format' });
      await agent.call('click', { name: 'Use Text Format' });
      await bench.saved(file).toMatch(new RegExp(`^\ufeff?${PARAGRAPHS.with(2, 'Third').join('\n')}\n$`));
      expect(await agent.call('press', { keys: 'ctrl+q' })).toMatch(/: confirmed \(w\d+ closed\)/);
    },
  },
]);
