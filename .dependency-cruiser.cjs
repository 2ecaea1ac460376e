/** Imports point one way. Each layer may use only those after it. */
const LAYERS = [
  ['shell', 'cli', 'mcp', 'library', 'service'],
  ['tools'],
  ['qa', 'drivers'],
  ['action', 'supervision'],
  ['perception'],
  ['secrets', 'conventions', 'store'],
  ['settings', 'core'],
];

const folders = (names) => `^main/(${names.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...LAYERS.slice(1).map((layer, index) =>
      forbid(
        'one-way',
        { path: folders(layer) },
        { path: [folders(LAYERS.slice(0, index + 1).flat()), '^main/[^/]+$'] },
      ),
    ),
    forbid('native-stands-alone', { path: '^native/' }, { path: '^(main|renderer|preload)/' }),
    forbid('no-platform-in-main', { path: '^main/' }, { path: '^native/(linux|win32)/' }),
    forbid('koffi-only-in-native', { pathNot: '^native/' }, { path: 'node_modules/koffi/' }),
    forbid('electron-only-in-the-shell', { pathNot: '^(main/shell|preload)/' }, { path: 'node_modules/electron/' }),
    forbid('nothing-needs-the-shell', { pathNot: '^main/shell/' }, { path: '^main/shell/' }),
    forbid('no-node-in-pages', { path: '^renderer/' }, { dependencyTypes: ['core'] }),
    forbid('no-cycles', {}, { circular: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'types', 'default'],
    },
  },
};
