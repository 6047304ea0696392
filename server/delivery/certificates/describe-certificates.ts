import { X509Certificate } from "node:crypto";
import { z } from "zod";
import type { EndpointSettings } from "../../catalog/settings/endpoint.ts";
import { Time } from "../../platform/clock.ts";

const CertificateFacts = z.object({
  subject: z.string(),
  issuer: z.string(),
  endsAt: Time,
  fingerprint: z.string().describe("SHA-256."),
});
export type CertificateFacts = z.infer<typeof CertificateFacts>;

export const Certificates = z
  .object({ client: CertificateFacts.nullable(), authorities: z.array(CertificateFacts) })
  .describe("What its clientCertificate and certificateAuthority hold.");

export function factsOf(certificate: X509Certificate): CertificateFacts {
  const { subject, subjectAltName, issuer, validToDate, fingerprint256 } = certificate;
  // A certificate may leave its subject empty, and have only alternative names.
  const oneLine = (name = ""): string => name.replaceAll("\n", ", ");
  return {
    subject: oneLine(subject || subjectAltName),
    issuer: oneLine(issuer),
    endsAt: validToDate.toISOString(),
    fingerprint: fingerprint256,
  };
}

/** Stored PEM is as Node writes it, one certificate after another. */
export function splitStored(pem: string | null | undefined): string[] {
  return pem ? pem.split(/(?=-----BEGIN)/) : [];
}

export function describeCertificates({
  clientCertificate,
  certificateAuthority,
}: Partial<EndpointSettings>): z.infer<typeof Certificates> {
  const describe = (pem: string): CertificateFacts => factsOf(new X509Certificate(pem));
  return {
    client: clientCertificate ? describe(clientCertificate.certificate) : null,
    authorities: splitStored(certificateAuthority).map(describe),
  };
}
