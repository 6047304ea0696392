import { every } from "../../platform/periodic.ts";
import type { Engine } from "../engine.ts";
import { enforceAgeLimits } from "./age-limits.ts";
import { forgetDeletedObjects } from "./forget-objects.ts";
import { enforceRetention } from "./retention.ts";

export async function startRetention(engine: Engine): Promise<void> {
  const periodMs = 60_000;
  await every(engine, { name: "retention", periodMs, offsetMs: 3000 }, () => enforceRetention(engine));
  await every(engine, { name: "age-limits", periodMs, offsetMs: 18_000 }, () => enforceAgeLimits(engine));
  await every(engine, { name: "deleted-objects", periodMs, offsetMs: 33_000 }, () => forgetDeletedObjects(engine));
}
