import { z } from "zod";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * Secrets and tokens travel to a provider's addresses, so plain HTTP will do only where it never leaves the machine.
 */
export function isProviderUrl(text: string): boolean {
  const url = URL.parse(text);
  if (!url || url.username || url.password) return false;
  return url.protocol === "https:" || (url.protocol === "http:" && LOOPBACK.test(url.hostname));
}

/** An OpenID Connect issuer. Consoles often show the URL of its discovery document instead, so that is accepted too. */
export const IssuerUrl = z
  .string()
  .trim()
  .max(2000)
  .refine(
    (text) => isProviderUrl(text) && /^[!-~]+$/.test(text) && !/[?#]/.test(text),
    "must be an https:// URL with no query, such as https://login.example.com",
  )
  .overwrite((text) => text.replace(/\/\.well-known\/openid-configuration$/, ""));

/** What follows the @ in an address. */
export const MailDomain = z
  .string()
  .trim()
  .toLowerCase()
  .max(253)
  .regex(/^([a-z0-9-]+\.)+[a-z0-9-]+$/, "must be a domain, such as example.com");
