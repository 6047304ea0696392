/** For numbers that SQS carries as text. Any other text gives NaN, which a schema refuses as no number. */
export function wholeNumberIn(text: string): number {
  return /^[+-]?\d+$/.test(text) ? Number(text) : Number.NaN;
}
