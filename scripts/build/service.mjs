// Everything that runs under plain Node. Each `NAME.entry.ts` is a process or worker of its own: dist/NAME.js.
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import wabt from 'wabt';

const root = fileURLToPath(new URL('../..', import.meta.url));
const SUFFIX = '.entry.ts';
const input = {};
for (const folder of ['main', 'native']) {
  for (const file of readdirSync(join(root, folder), { recursive: true })) {
    if (file.endsWith(SUFFIX)) input[basename(file, SUFFIX)] = join(root, folder, file);
  }
}

await build({
  root,
  configFile: false,
  logLevel: 'warn',
  ssr: { external: true },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist',
    emptyOutDir: false,
    copyPublicDir: false,
    rolldownOptions: { input, output: { entryFileNames: '[name].js', chunkFileNames: 'chunks/[name]-[hash].js' } },
  },
});
const rows = (await wabt()).parseWat('rows.wat', readFileSync(join(root, 'native/frames/rows.wat'), 'utf8'));
rows.validate();
writeFileSync(join(root, 'dist/rows.wasm'), rows.toBinary({}).buffer);
if (existsSync(join(root, 'dist/cli.js'))) chmodSync(join(root, 'dist/cli.js'), 0o755);
