import { existsSync } from "node:fs";
import { join } from "node:path";

const checkout = join(import.meta.dirname, "..", "..");

/** The folder with prisma/ and the built dashboard. In the package this file is one level deeper, under dist/. */
export const packageRoot: string = existsSync(join(checkout, "prisma", "migrations")) ? checkout : join(checkout, "..");
