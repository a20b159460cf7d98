/** `value` if it is one of `choices`, since anyone can edit an address. */
export function oneOf<T extends string>(
  value: string | null | undefined,
  choices: readonly T[],
): T | undefined {
  return choices.find((choice) => choice === value);
}
