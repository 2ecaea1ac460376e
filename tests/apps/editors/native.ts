import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveByHand, selectByHand, type Editor } from './editor.js';

function plainEditor(command: string, flags: string[], prepare?: (configFolder: string) => void): Editor {
  return {
    name: command,
    unit: 'text',
    async open(bench, text) {
      const { HOME, XDG_CONFIG_HOME = join(HOME, '.config') } = bench.rig.env;
      mkdirSync(XDG_CONFIG_HOME, { recursive: true });
      prepare?.(XDG_CONFIG_HOME);
      const file = bench.file('notes.txt', text);
      await bench.open(command, [...flags, file]);
      const { data } = await bench.agent.try('find', { role: 'edit' });
      const { mark } = data.elements.find(({ states }) => states.includes('multiline'));
      return { target: async () => ({ mark }), held: () => saveByHand(bench, file), select: selectByHand(bench) };
    },
  };
}

export const mousepad = plainEditor('mousepad', ['--disable-server']);

// These two would otherwise tidy the text as they save it.
export const kate = plainEditor('kate', ['--new', '--block'], (folder) =>
  writeFileSync(
    join(folder, 'katerc'),
    '[KTextEditor Document]\nNewline at End of File=false\nRemove Spaces=0\n[KTextEditor View]\nAuto Brackets=true\n',
  ),
);
export const featherpad = plainEditor('featherpad', ['--standalone'], (folder) => {
  mkdirSync(join(folder, 'featherpad'), { recursive: true });
  writeFileSync(join(folder, 'featherpad/fp.conf'), '[text]\nappendEmptyLine=false\nautoBracket=true\n');
});
