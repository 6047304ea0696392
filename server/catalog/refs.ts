import { z } from "zod";
import { MAIN_MANAGER, Name } from "./names.ts";

/** Names an object that belongs to the whole tenant. */
export const TenantRef = z.strictObject({ name: Name });

/** Names an object on a manager. */
export const ManagerRef = z.strictObject({ name: Name, manager: Name.default(MAIN_MANAGER) });
export type ManagerRef = z.infer<typeof ManagerRef>;
