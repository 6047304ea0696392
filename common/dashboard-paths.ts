export type Query = Record<string, string | null | undefined>;

export const defaultManager = "main";

function encodeName(name: string): string {
  // Next.js takes an address that ends in `.rsc` for a request of its own.
  const escaped = encodeURIComponent(name).replace(/\.rsc$/, "%2Ersc");
  // Browsers resolve the segments `.` and `..` even when escaped. No name holds `~`, so it can mark them.
  return escaped.replace(/^\.\.?$/, "~$&");
}

/** The name in a page's route parameter, which Next hands over still escaped. `generateMetadata` gets it unescaped. */
export function decodeName(param: string): string {
  return decodeURIComponent(param).replace(/^~/, "");
}

/** Adds a query string, leaving out empty values and the default manager. */
export function withQuery(path: string, query: Query = {}): string {
  const params = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) {
    if (value && !(key === "manager" && value === defaultManager)) params.set(key, value);
  }
  return params.size > 0 ? `${path}?${params}` : path;
}

/** The pages that lie outside every tenant. */
export const outerPaths = {
  account: "/settings/account",
  operator: "/operator",
  signUp: "/sign-up",
  forgotPassword: "/forgot-password",
  /** `tenant` offers that tenant's single sign-on, and `failed` has the page say why the last one failed. */
  signIn: (
    next?: string,
    { ended, tenant, failed }: { ended?: boolean; tenant?: string; failed?: boolean } = {},
  ): string =>
    withQuery("/sign-in", {
      next: next === "/" ? undefined : next,
      ended: ended ? "1" : undefined,
      tenant,
      failed: failed ? "1" : undefined,
    }),
  /** Asks in which tenant to open `page`. */
  chooseTenant: (page?: string): string => withQuery("/tenants", { page: page === "/" ? undefined : page }),
};

/** A tenant's pages, as they follow its name in an address. The page of one object is below that of its list. */
const pages = {
  overview: "/",
  map: "/map",
  queues: "/queues",
  topics: "/topics",
  subscriptions: "/subscriptions",
  customers: "/customers",
  messages: "/messages",
  deadLetters: "/dead-letters",
  refusals: "/refusals",
  triggers: "/triggers",
  rules: "/rules",
  endpoints: "/endpoints",
  sources: "/sources",
  schedules: "/schedules",
  processes: "/processes",
  managers: "/managers",
  channels: "/channels",
  alerts: "/alerts",
  import: "/import",
  reference: "/reference",
  settings: "/settings",
};

/** Whether this is the address of a tenant's page, with the tenant left out: `/queues/orders?tab=settings`. */
export function lacksTenant(address: string): boolean {
  const [, list = "", name = ""] = /^(\/[^/?]*)(\/[^/?]+)?(?:\?|$)/.exec(address) ?? [];
  return Object.values(pages).includes(list) && !(list === "/" && name) && list + name !== outerPaths.account;
}

/** Puts the tenant in an address that lacks one. */
export function inTenant(tenant: string, address = "/"): string {
  return `/t/${encodeName(tenant)}${address.replace(/^\/(?=\?|$)/, "")}`;
}

/** The tenant that an address names, if that is a name that a tenant can have. */
export function tenantIn(pathname: string): string | undefined {
  const name = decodeName(/^\/t\/([^/]+)/.exec(pathname)?.[1] ?? "");
  return /^[\w./%-]+$/.test(name) ? name : undefined;
}

type PathOf = (name: string, query?: Query) => string;
type ObjectKind =
  | "queue"
  | "trigger"
  | "rule"
  | "endpoint"
  | "source"
  | "schedule"
  | "process"
  | "manager"
  | "channel"
  | "alert"
  | "subscription"
  | "customer";

export type TenantPaths = typeof pages &
  Record<ObjectKind | "topic" | "message", PathOf> & { newTrigger: (query?: Query) => string };

/** Every address in a tenant. With `publicUrl` they are whole links, for a mail, a webhook or a terminal. */
export function tenantPaths(tenant: string | undefined, publicUrl = ""): TenantPaths {
  const addressOf = (page: string): string => publicUrl + (tenant === undefined ? page : inTenant(tenant, page));
  const lists = Object.fromEntries(Object.entries(pages).map(([key, page]) => [key, addressOf(page)])) as typeof pages;
  const objectIn =
    (list: string): PathOf =>
    (name, query) =>
      withQuery(`${list}/${encodeName(name)}`, query);
  return {
    ...lists,
    queue: objectIn(lists.queues),
    topic: objectIn(lists.topics),
    subscription: objectIn(lists.subscriptions),
    customer: objectIn(lists.customers),
    message: objectIn(lists.messages),
    newTrigger: (query) => withQuery(`${lists.triggers}/new`, query),
    // The mark keeps a trigger that is named "new" apart from the wizard.
    trigger: (name, query) => objectIn(lists.triggers)(name === "new" ? "~new" : name, query),
    rule: objectIn(lists.rules),
    endpoint: objectIn(lists.endpoints),
    source: objectIn(lists.sources),
    schedule: objectIn(lists.schedules),
    process: objectIn(lists.processes),
    manager: objectIn(lists.managers),
    channel: objectIn(lists.channels),
    alert: (name) => withQuery(lists.alerts, { alert: name }),
  };
}
