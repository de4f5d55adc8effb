/** The server's text, in which backticks mark code. */
export const Prose = ({ text }: { text: string }) =>
  text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
