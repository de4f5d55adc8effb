// A small project with a failing test, and the steps of a model that finds and fixes the bug.
import { bash, call } from './model.mjs';

export const PROJECT = {
  'mean.sh': `# Prints the mean of its arguments, rounded down.
mean() {
  local sum=0
  for n; do sum=$((sum + n)); done
  echo $((sum / ($# + 1)))
}
`,
  'test.sh': `. ./mean.sh
got=$(mean 2 4 9)
[ "$got" = 5 ] || { echo "FAIL: mean 2 4 9 gave $got, expected 5"; exit 1; }
echo "PASS: mean 2 4 9 gave 5"
`,
};

export const SET_UP = {
  calls: Object.entries(PROJECT).map(([file_path, content]) => ({
    name: 'write',
    input: { file_path, content },
  })),
};

export const FIX = [
  { text: 'First I will see what is here.', ...call('glob', { pattern: '**/*.sh' }) },
  { text: 'Now the test.', ...bash('bash test.sh') },
  { text: 'It fails. Where is mean defined?', ...call('grep', { pattern: '^mean\\(' }) },
  call('read', { file_path: 'mean.sh' }),
  {
    text: 'It divides by one more than the count.',
    ...call('edit', { file_path: 'mean.sh', old_string: '($# + 1)', new_string: '$#' }),
  },
  bash('bash test.sh'),
  ({ history }) => `The test now says: ${history.at(-1).text.trim()}`,
];
