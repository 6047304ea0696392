import { z } from "zod";

export const queuePermissions = ["send", "peek", "receive", "manage"] as const;
export type QueuePermission = (typeof queuePermissions)[number];
/** `admin` covers members, tokens and the audit log; `own` covers owners and the tenant itself. No token has them. */
export type Permission = QueuePermission | "admin" | "own";

export const Grant = z.strictObject({
  queues: z
    .string()
    .max(257)
    .regex(
      /^[\w./%*-]+(@[\w./%*-]+)?$/,
      "must be a queue name in which * stands for anything, with an optional @MANAGER",
    ),
  permissions: z.array(z.enum(queuePermissions)).min(1).max(4),
});
export type Grant = z.infer<typeof Grant>;

export const FULL_ACCESS: Grant[] = [{ queues: "*", permissions: [...queuePermissions] }];

export const Role = z.enum(["owner", "admin", "developer", "viewer"]);
export type Role = z.infer<typeof Role>;

export const rolePermissions: Record<Role, readonly Permission[]> = {
  owner: [...queuePermissions, "admin", "own"],
  admin: [...queuePermissions, "admin"],
  developer: queuePermissions,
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
