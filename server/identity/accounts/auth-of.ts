import type { Platform } from "../../platform/platform.ts";
import type { Auth } from "./create-auth.ts";

const loaded = new WeakMap<Platform, Promise<Auth>>();

/** Better Auth is loaded when a person first comes, so that a process that only moves messages does without it. */
export function authOf(platform: Platform): Promise<Auth> {
  const auth = loaded.get(platform) ?? import("./create-auth.ts").then(({ createAuth }) => createAuth(platform));
  loaded.set(platform, auth);
  return auth;
}
