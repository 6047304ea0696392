import type { Entry } from "../../catalog/kinds.ts";
import { type CertificateFacts, describeCertificates } from "../../delivery/certificates/describe-certificates.ts";
import type { Condition } from "./states.ts";

const WARNING_MS = 14 * 86_400_000;

type Named = [noun: string, facts: CertificateFacts];

const parsed = new WeakMap<Entry<"endpoint">, Named[]>();

/** Of several authorities, only the last to end counts: the others may be there for a changeover. */
function certificatesOf(endpoint: Entry<"endpoint">): Named[] {
  let found = parsed.get(endpoint);
  if (!found) {
    const { client, authorities } = describeCertificates(endpoint.settings);
    const last = authorities.toSorted((a, b) => Date.parse(a.endsAt) - Date.parse(b.endsAt)).at(-1);
    found = [];
    if (client) found.push(["client certificate", client]);
    if (last) found.push(["certificate authority", last]);
    parsed.set(endpoint, found);
  }
  return found;
}

export function certificateConditions(endpoint: Entry<"endpoint"> | undefined, now: number): Condition[] {
  if (!endpoint?.settings.clientCertificate && !endpoint?.settings.certificateAuthority) return [];
  return certificatesOf(endpoint).flatMap(([noun, { subject, endsAt }]): Condition[] => {
    const [end, day, has] = [Date.parse(endsAt), endsAt.slice(0, 10), `It has a ${noun}, "${subject}", that`];
    if (now > end) return [{ state: "certificateExpired", summary: `${has} expired on ${day}.`, since: end }];
    return now > end - WARNING_MS ? [{ state: "certificateExpiring", summary: `${has} expires on ${day}.` }] : [];
  });
}
