// The field for a provider's key, which may name a variable instead.
export const KEY_HINT =
  'It is sealed before it is stored. ${NAME} reads it from the server’s environment instead.';

export const keyInputType = (value: string) => (value.startsWith('${') ? 'text' : 'password');
