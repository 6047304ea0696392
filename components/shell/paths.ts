type Query = Record<string, string | null | undefined>;

export const defaultManager = "main";

// Browsers resolve the segments `.` and `..` even when escaped. No name holds `~`, so it can mark them.
function encodeName(name: string): string {
  return encodeURIComponent(name).replace(/^\.\.?$/, "~$&");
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

function objectIn(list: string): (name: string, query?: Query) => string {
  return (name, query) => withQuery(`${list}/${encodeName(name)}`, query);
}

export const paths = {
  overview: "/",
  map: "/map",
  queues: "/queues",
  queue: objectIn("/queues"),
  messages: "/messages",
  message: objectIn("/messages"),
  deadLetters: "/dead-letters",
  refusals: "/refusals",
  triggers: "/triggers",
  newTrigger: (query?: Query): string => withQuery("/triggers/new", query),
  // The mark keeps a trigger that is named "new" apart from the wizard.
  trigger: (name: string, query?: Query): string => objectIn("/triggers")(name === "new" ? "~new" : name, query),
  rules: "/rules",
  rule: objectIn("/rules"),
  endpoints: "/endpoints",
  endpoint: objectIn("/endpoints"),
  sources: "/sources",
  source: objectIn("/sources"),
  processes: "/processes",
  process: objectIn("/processes"),
  managers: "/managers",
  manager: objectIn("/managers"),
  channels: "/channels",
  channel: objectIn("/channels"),
  alerts: "/alerts",
  alert: (name: string): string => withQuery("/alerts", { alert: name }),
  import: "/import",
  reference: "/reference",
  settings: "/settings",
  account: "/settings/account",
  operator: "/operator",
  signUp: "/sign-up",
  forgotPassword: "/forgot-password",
  signIn: (next?: string): string => withQuery("/sign-in", { next: next === "/" ? undefined : next }),
};
