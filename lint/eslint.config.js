// Paths are relative to the top of the repository, where ESLint is run.
import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/testdata/', '**/node_modules/', 'dist/'] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      'eqeqeq': ['error', 'smart'],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['internal/explorer/static/*.js', 'render/html/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      // Text from a heap must reach the page only through the server's templates.
      'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property }))],
    },
  },
  { files: ['internal/capture/**', 'internal/bench/**', 'docs/**'], languageOptions: { globals: globals.node } },
  {
    // Node's library for the built-in engine. binding is the part of it that is written in Go.
    files: ['engine/host/js/**'],
    languageOptions: { sourceType: 'commonjs', globals: { binding: 'readonly', queueMicrotask: 'readonly', URL: 'readonly' } },
    // assert.equal is loose by definition, and inspect's patterns are about control characters and marks.
    rules: { 'eqeqeq': 'off', 'no-control-regex': 'off', 'no-misleading-character-class': 'off' },
  },
];
