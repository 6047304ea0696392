import { defaultManager } from "../../common/dashboard-paths.ts";

/** `orders@HQ`, since other managers can have an object of that name too. The default manager goes without saying. */
export function qualifiedName(name: string, manager?: string | null): string {
  return manager && manager !== defaultManager ? `${name}@${manager}` : name;
}
