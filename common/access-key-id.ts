/** Tells an SQS access key from an API token, wherever either is named by its id. */
export function isAccessKeyId(id: string): boolean {
  return /^SBXK[0-9A-F]{16}$/.test(id);
}
