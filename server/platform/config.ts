import { z } from "zod";
import { invalidInput } from "./errors.ts";
import type { Keyring } from "./keyring.ts";

export const roles = ["all", "web", "worker"] as const;
export type ProcessRole = (typeof roles)[number];

const List = z
  .string()
  .default("")
  .transform((text) => text.split(/[\s,]+/).filter(Boolean));

const Environment = z.object({
  SIGNALBOX_PUBLIC_URL: z.url({ protocol: /^https?$/ }).optional(),
  SIGNALBOX_ALLOW_NETWORKS: List,
  SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: List,
  SIGNALBOX_PROXY_URL: z.url({ protocol: /^https?$/ }).optional(),
  SIGNALBOX_PROXY_RESOLVES: z.stringbool().default(false),
  SIGNALBOX_PROXY_BYPASS: List,
  SIGNALBOX_LOG_LEVEL: z.enum(["silent", "error", "warn", "info", "debug"]).default("info"),
  SIGNALBOX_TRUST_PROXY: z.string().optional(),
  SIGNALBOX_SMTP_URL: z.url({ protocol: /^smtps?$/ }).optional(),
  SIGNALBOX_MAIL_FROM: z.string().default("signalbox@localhost"),
  SIGNALBOX_OPEN_SIGN_UP: z.stringbool().default(false),
  SIGNALBOX_METRICS_TOKEN: z.string().min(16).optional(),
});

export interface ProxySettings {
  url: string;
  resolves: boolean;
  bypass: string[];
}

export interface Config {
  databaseUrl: string;
  keyring: Keyring;
  role: ProcessRole;
  /** Of the processes that one `signalbox start` runs, only one prints the link that makes the first account. */
  printsSetupLink: boolean;
  /** Where people reach this installation, with no final slash. */
  publicUrl: string;
  allowNetworks: string[];
  allowCustomerNetworks: string[];
  proxy: ProxySettings | undefined;
  logLevel: string;
  trustProxy: string | false;
  smtpUrl: string | undefined;
  mailFrom: string;
  openSignUp: boolean;
  metricsToken: string | undefined;
}

export function readConfig(
  given: Pick<Config, "databaseUrl" | "keyring" | "role"> & { localUrl: string },
  environment: Record<string, string | undefined>,
): Config {
  const parsed = Environment.safeParse(Object.fromEntries(Object.entries(environment).filter(([, value]) => value)));
  if (!parsed.success) throw invalidInput(parsed.error);
  const env = parsed.data;
  return {
    databaseUrl: given.databaseUrl,
    keyring: given.keyring,
    role: given.role,
    printsSetupLink: true,
    publicUrl: (env.SIGNALBOX_PUBLIC_URL ?? given.localUrl).replace(/\/+$/, ""),
    allowNetworks: env.SIGNALBOX_ALLOW_NETWORKS,
    allowCustomerNetworks: env.SIGNALBOX_ALLOW_CUSTOMER_NETWORKS,
    proxy: env.SIGNALBOX_PROXY_URL
      ? { url: env.SIGNALBOX_PROXY_URL, resolves: env.SIGNALBOX_PROXY_RESOLVES, bypass: env.SIGNALBOX_PROXY_BYPASS }
      : undefined,
    logLevel: env.SIGNALBOX_LOG_LEVEL,
    trustProxy: env.SIGNALBOX_TRUST_PROXY ?? false,
    smtpUrl: env.SIGNALBOX_SMTP_URL,
    mailFrom: env.SIGNALBOX_MAIL_FROM,
    openSignUp: env.SIGNALBOX_OPEN_SIGN_UP,
    metricsToken: env.SIGNALBOX_METRICS_TOKEN,
  };
}
