// The three pages, as dist/renderer/NAME/index.html. Both the tray app and the HTTP console serve this folder.
import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { build } from 'vite';

const at = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

// A test runner's NODE_ENV would bring in React's development build.
process.env.NODE_ENV = 'production';

const shared = { root: at('renderer'), base: './', configFile: false, logLevel: 'warn', plugins: [react()] };
// The first versions with light-dark().
const target = ['chrome123', 'firefox120', 'safari17.5'];

await build({
  ...shared,
  build: {
    outDir: at('dist/renderer'),
    emptyOutDir: true,
    target,
    modulePreload: { polyfill: false },
    rolldownOptions: { input: ['console', 'approval', 'overlay'].map((page) => at(`renderer/${page}/index.html`)) },
  },
});

// The viewer that an exported run carries inside it: one script and one style sheet.
await build({
  ...shared,
  define: { 'process.env.NODE_ENV': '"production"' },
  build: {
    outDir: at('dist/renderer/trace'),
    emptyOutDir: true,
    target,
    lib: {
      entry: at('renderer/trace/main.tsx'),
      name: 'viewer',
      formats: ['iife'],
      fileName: () => 'viewer.js',
      cssFileName: 'viewer',
    },
  },
});
