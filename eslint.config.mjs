import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['build', 'build-*', 'www/*/dist', 'www/sdk/src/openapi.ts'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-shadow': 'error' },
  },
  {
    // Parts of these run in the page.
    files: ['tests/browser/**', 'tests/support/browser.mjs'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['www/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: { 'no-shadow': 'off', '@typescript-eslint/no-shadow': 'error' },
  },
);
