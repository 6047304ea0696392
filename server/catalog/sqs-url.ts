/** What stands for a tenant in SQS's URLs and ARNs. */
export function accountOf(tenantId: number): string {
  return `${tenantId}`.padStart(12, "0");
}

export function sqsUrlOf(origin: string, tenantId: number, queue: string): string {
  return `${origin}/${accountOf(tenantId)}/${encodeURIComponent(queue)}`;
}
