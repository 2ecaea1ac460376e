import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import typescript from 'typescript-eslint';

const SOURCE = ['main/**/*.ts', 'native/**/*.ts', 'preload/**/*.ts', 'renderer/**/*.{ts,tsx}'];

export default typescript.config(
  { ignores: ['dist', 'release', '.cache', 'test-results'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      'no-restricted-properties': [
        'error',
        { object: 'koffi', property: 'view', message: 'It throws under Electron. Let C fill a Buffer that JS owns.' },
      ],
    },
  },
  {
    files: ['resources/gnome-extension/*.js'],
    languageOptions: { globals: { imports: 'readonly', logError: 'readonly' } },
  },
  {
    files: SOURCE,
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // An `async` method with no `await` turns a throw into the rejection that its interface promises.
      '@typescript-eslint/require-await': 'off',
      // Stdout belongs to the protocol.
      'no-console': 'error',
    },
  },
  {
    files: ['renderer/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
);
