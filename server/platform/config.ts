import { z } from "zod";
import { invalidField, invalidInput } from "./errors.ts";
import { IssuerUrl, MailDomain } from "./issuer-url.ts";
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
  SIGNALBOX_OIDC_ISSUER: IssuerUrl.optional(),
  SIGNALBOX_OIDC_CLIENT_ID: z.string().optional(),
  SIGNALBOX_OIDC_CLIENT_SECRET: z.string().optional(),
  SIGNALBOX_OIDC_NAME: z.string().default("single sign-on"),
  SIGNALBOX_OIDC_DOMAINS: List.pipe(z.array(z.literal("*").or(MailDomain))),
  SIGNALBOX_OIDC_TRUST_EMAIL: z.stringbool().default(false),
  SIGNALBOX_OIDC_REQUIRED: z.stringbool().default(false),
  SIGNALBOX_METRICS_TOKEN: z.string().min(16).optional(),
});

export interface ProxySettings {
  url: string;
  resolves: boolean;
  bypass: string[];
}

/** The installation's OpenID Connect provider. */
export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** What the sign-in page calls it. */
  name: string;
  /** Only addresses in these domains get an account without an invitation. `*` stands for all. */
  domains: string[];
  trustEmail: boolean;
  required: boolean;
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
  oidc: OidcSettings | undefined;
  metricsToken: string | undefined;
}

function readOidc(env: z.infer<typeof Environment>): OidcSettings | undefined {
  const needed = ["SIGNALBOX_OIDC_ISSUER", "SIGNALBOX_OIDC_CLIENT_ID", "SIGNALBOX_OIDC_CLIENT_SECRET"] as const;
  const given = [...needed, "SIGNALBOX_OIDC_REQUIRED" as const].find((name) => env[name]);
  if (!given) return undefined;
  const read = (name: (typeof needed)[number]): string => {
    const value = env[name];
    if (!value) throw invalidField(name, `must be set, since ${given} is`);
    return value;
  };
  return {
    issuer: read("SIGNALBOX_OIDC_ISSUER"),
    clientId: read("SIGNALBOX_OIDC_CLIENT_ID"),
    clientSecret: read("SIGNALBOX_OIDC_CLIENT_SECRET"),
    name: env.SIGNALBOX_OIDC_NAME,
    domains: env.SIGNALBOX_OIDC_DOMAINS,
    trustEmail: env.SIGNALBOX_OIDC_TRUST_EMAIL,
    required: env.SIGNALBOX_OIDC_REQUIRED,
  };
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
    oidc: readOidc(env),
    metricsToken: env.SIGNALBOX_METRICS_TOKEN,
  };
}
