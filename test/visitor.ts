import { createTRPCClient, httpLink, type TRPCClient } from "@trpc/client";
import { createPerson } from "../server/identity/accounts/create-person.ts";
import { hashPassword } from "../server/identity/accounts/credentials.ts";
import type { Role } from "../server/identity/tenants/grants.ts";
import type { AuthPath } from "../server/interfaces/accounts/auth-routes.ts";
import type { SignOnPath } from "../server/interfaces/accounts/sign-on-routes.ts";
import type { AppRouter } from "../server/interfaces/routers/app-router.ts";
import { totpCode } from "./totp.ts";
import type { World } from "./world.ts";

export const PASSWORD = "correct horse battery";
let passwordHash: Promise<string> | undefined;

/** Somebody at a browser tab: cookies, an origin, and the tenant that the tab names. */
export class Visitor {
  readonly api: TRPCClient<AppRouter>;
  readonly cookies: Map<string, string>;
  readonly #url: string;
  readonly #tenant: string | undefined;

  constructor(url: string, cookies = new Map<string, string>(), tenant?: string) {
    this.#url = url;
    this.cookies = cookies;
    this.#tenant = tenant;
    this.api = createTRPCClient({ links: [httpLink({ url: `${url}/trpc`, headers: () => this.headers })] });
  }

  get headers(): Record<string, string> {
    const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    return { cookie, origin: this.#url, ...(this.#tenant && { "signalbox-tenant": this.#tenant }) };
  }

  tab(tenant: string): Visitor {
    return new Visitor(this.#url, this.cookies, tenant);
  }

  get(path: string): Promise<Response> {
    return fetch(this.#url + path, { headers: this.headers });
  }

  auth(path: AuthPath | SignOnPath, body: object = {}, headers: Record<string, string> = {}): Promise<Response> {
    return this.load(`${this.#url}/api/auth/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
  }

  /** Keeps the answer's cookies, and follows no redirect. */
  async load(url: string, init: RequestInit = {}): Promise<Response> {
    const response = await fetch(url, { ...init, redirect: "manual", headers: { ...this.headers, ...init.headers } });
    for (const line of response.headers.getSetCookie()) {
      const [name = "", value = ""] = line.split(/[=;]/);
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return response;
  }

  async signIn(email: string, password = PASSWORD): Promise<number> {
    return (await this.auth("sign-in/email", { email, password })).status;
  }
}

/** A member who is signed in, as ROLE@example.com unless told otherwise. */
export async function signedIn(
  world: World,
  role: Role,
  { email = `${role}@example.com`, operator = false, tenant = "acme" } = {},
): Promise<Visitor> {
  const { prisma } = world.services;
  passwordHash ??= hashPassword(PASSWORD);
  const { id } = await createPerson(prisma, { email, operator, passwordHash: await passwordHash });
  await prisma.membership.create({ data: { role, user: { connect: { id } }, tenant: { connect: { name: tenant } } } });
  const visitor = new Visitor(world.url);
  await visitor.signIn(email);
  return visitor;
}

export function tokenIn(link: string | null | undefined): string {
  return /token=([\w-]+)/.exec(link ?? "")?.[1] ?? "";
}

/** What `toMatchObject` finds in a tRPC call's error. */
export function refused(code: string): object {
  return { data: { problem: { code } } };
}

export async function turnOnTwoFactor(
  visitor: Visitor,
): Promise<{ secret: string; backupCodes: string[]; firstCode: string }> {
  const { totpURI, backupCodes } = await (await visitor.auth("two-factor/enable", { password: PASSWORD })).json();
  const secret = new URL(totpURI).searchParams.get("secret") ?? "";
  const firstCode = await totpCode(secret);
  await visitor.auth("two-factor/verify-totp", { code: firstCode });
  return { secret, backupCodes, firstCode };
}
