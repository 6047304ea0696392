import { redirectUriOf } from "../server/identity/single-sign-on/provider.ts";
import type { ProviderSettings } from "../server/identity/single-sign-on/provider-settings.ts";
import { CLIENT, type IdentityProvider, startIdentityProvider } from "./identity-provider.ts";
import { Visitor } from "./visitor.ts";
import type { World } from "./world.ts";

interface Request {
  tenant?: string;
  next?: string;
  keepAccount?: boolean;
}

/** Logs in at the provider's page. Gives the URL that the browser is sent back to. */
export async function logInAt(authorizationUrl: string, user: string): Promise<string> {
  const { origin } = new URL(authorizationUrl);
  const browser = new Visitor(origin);
  let url = authorizationUrl;
  while (url.startsWith(`${origin}/`)) {
    const form = url.includes("/interaction/") ? { method: "POST", body: new URLSearchParams({ user }) } : {};
    const response = await browser.load(url, form);
    const location = response.headers.get("location");
    if (!location) throw new Error(`The provider answered ${response.status}: ${await response.text()}`);
    url = new URL(location, url).href;
  }
  return url;
}

export async function begin(visitor: Visitor, request: Request): Promise<string> {
  const { url, detail } = await (await visitor.auth("sso/begin", request)).json();
  if (!url) throw new Error(detail);
  return url;
}

/** Gives the page that the browser comes to or, if that is the sign-in page, the cause that it shows. */
export async function comeBack(visitor: Visitor, callbackUrl: string): Promise<string> {
  const page = (await visitor.load(callbackUrl)).headers.get("location") ?? "";
  if (!page.startsWith("/sign-in")) return page.replace(new URL(callbackUrl).origin, "");
  return (await (await visitor.auth("sso/failure")).json()).failure.detail;
}

/** The whole way, as a browser goes it. With no tenant, through the installation's provider. */
export async function signOn(visitor: Visitor, user: string, request: Request = {}): Promise<string> {
  return comeBack(visitor, await logInAt(await begin(visitor, request), user));
}

/** Changes the provider of the owner's tenant, and keeps what is not given. */
export async function changeProvider({ api }: Visitor, changes: Partial<ProviderSettings>): Promise<void> {
  const { provider } = await api.accounts.singleSignOn.get.query({});
  const {
    required: _required,
    lastSignInAt: _last,
    ...stored
  } = provider ?? { issuer: "", clientId: "", required: false, lastSignInAt: null };
  await api.accounts.singleSignOn.save.mutate({ ...stored, ...changes });
}

/** Gives the owner's tenant a new provider, by which anybody at example.com joins as a developer. */
export async function addProvider(owner: Visitor, changes: Partial<ProviderSettings> = {}): Promise<IdentityProvider> {
  const { redirectUri } = await owner.api.accounts.singleSignOn.get.query({});
  const provider = await startIdentityProvider([redirectUri]);
  const settings = { ...CLIENT, issuer: provider.issuer, defaultRole: "developer" as const, domains: ["example.com"] };
  await changeProvider(owner, { ...settings, ...changes });
  return provider;
}

/** The settings are read anew at each start, so `env` must be the object that the world was made with. */
export async function addInstallationProvider(world: World, env: Record<string, string>): Promise<IdentityProvider> {
  const provider = await startIdentityProvider([redirectUriOf(world.services, null)], { addressInIdToken: true });
  env.SIGNALBOX_OIDC_DOMAINS ??= "*";
  env.SIGNALBOX_OIDC_ISSUER = provider.issuer;
  env.SIGNALBOX_OIDC_CLIENT_ID = CLIENT.clientId;
  env.SIGNALBOX_OIDC_CLIENT_SECRET = CLIENT.clientSecret;
  await world.restart();
  return provider;
}
