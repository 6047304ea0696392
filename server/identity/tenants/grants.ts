import { z } from "zod";

export const queuePermissions = ["send", "peek", "receive", "manage"] as const;
export type QueuePermission = (typeof queuePermissions)[number];
/** `delegate` lets a token make tokens and access keys. It holds for the whole token, whichever grant has it. */
export const tokenPermissions = [...queuePermissions, "delegate"] as const;
export type TokenPermission = (typeof tokenPermissions)[number];
/** `admin` covers members, tokens and the audit log; `own` covers owners and the tenant itself. No token has them. */
export type Permission = TokenPermission | "admin" | "own";

export const Grant = z.strictObject({
  queues: z
    .string()
    .max(257)
    .regex(
      /^[\w./%*-]+(@[\w./%*-]+)?$/,
      "must be a queue name in which * stands for anything, with an optional @MANAGER",
    ),
  permissions: z.array(z.enum(tokenPermissions)).min(1).max(tokenPermissions.length),
});
export type Grant = z.infer<typeof Grant>;

export const FULL_ACCESS: Grant[] = [{ queues: "*", permissions: [...tokenPermissions] }];

export const Role = z.enum(["owner", "admin", "developer", "viewer"]);
export type Role = z.infer<typeof Role>;

export const rolePermissions: Record<Role, readonly Permission[]> = {
  owner: [...tokenPermissions, "admin", "own"],
  admin: [...tokenPermissions, "admin"],
  developer: tokenPermissions,
  viewer: ["peek"],
};

export interface QueueName {
  name: string;
  manager: string;
}

/** Linear in the name, whatever the pattern, which a regular expression would not be. */
export function matchesGlob(pattern: string, name: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return pattern === name;
  if (!name.startsWith(first)) return false;
  let from = first.length;
  for (const part of rest) {
    const at = name.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return name.length - from >= last.length && name.endsWith(last);
}

/** With no queue, whether the pattern covers every queue. */
export function patternCovers(pattern: string, queue?: QueueName): boolean {
  if (pattern === "*") return true;
  if (!queue) return false;
  const [name = "", manager = "*"] = pattern.split("@");
  return matchesGlob(name, queue.name) && matchesGlob(manager, queue.manager);
}

/**
 * Whether `outer` covers all that `inner` does, whatever queues are made later. `inner` is matched as if it were a
 * name: no name has a *, so only a * of `outer` can take one of `inner`, and it would take any other text there too.
 */
export function patternContains(outer: string, inner: string): boolean {
  // Only * itself gives a permission across the tenant. ** and *@* cover every queue, but no rule or endpoint.
  if (inner === "*") return outer === "*";
  const [name = "", manager = "*"] = inner.split("@");
  return patternCovers(outer, { name, manager });
}
