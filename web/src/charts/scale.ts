/** The least round number (1, 2, 3, 4, 6 or 8 times a power of ten) that `value` does not exceed. */
export function roundCeiling(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return power * ([1, 2, 3, 4, 6, 8].find((step) => step * power >= value) ?? 10);
}
