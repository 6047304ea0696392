import type { Inputs, Outputs } from "../api/trpc.ts";
import { readDelays, writeDelays } from "./retry-delays.ts";

export type Endpoint = Outputs["endpoints"]["get"];
type Input = Inputs["endpoints"]["put"];

export interface EndpointValues
  extends Pick<Endpoint, "name" | "url" | "description" | "rateLimit" | "concurrencyLimit" | "paused" | "listen"> {
  headers: [string, string][];
  authType: Endpoint["auth"]["type"];
  username: string;
  headerName: string;
  /** The password, token or header value. Blank keeps the one that is stored. */
  credential: string;
  timeoutSeconds: number | null;
  retry: string;
}

export function valuesOf(endpoint?: Endpoint): EndpointValues {
  const { name = "", url = "", description = "", headers = {}, auth, retry } = endpoint ?? {};
  const {
    timeoutSeconds = null,
    rateLimit = null,
    concurrencyLimit = null,
    paused = false,
    listen = false,
  } = endpoint ?? {};
  return {
    ...{ name, url, description, timeoutSeconds, rateLimit, concurrencyLimit, paused, listen },
    headers: Object.entries(headers),
    authType: auth?.type ?? "none",
    username: auth?.type === "basic" ? auth.username : "",
    headerName: auth?.type === "header" ? auth.name : "",
    credential: "",
    retry: retry ? writeDelays(retry.delaysSeconds) : "",
  };
}

export function inputOf({ authType, username, headerName, credential, ...values }: EndpointValues): Input {
  const given = credential || undefined;
  const auths: Record<typeof authType, Input["auth"]> = {
    none: { type: "none" },
    basic: { type: "basic", username, password: given },
    bearer: { type: "bearer", token: given },
    header: { type: "header", name: headerName, value: given },
  };
  return {
    ...values,
    url: values.url.trim(),
    auth: auths[authType],
    headers: Object.fromEntries(values.headers),
    timeoutSeconds: values.timeoutSeconds ?? undefined,
    retry: readDelays(values.retry),
  };
}
