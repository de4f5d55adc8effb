import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build', 'build-*'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-shadow': 'error' },
  },
];
