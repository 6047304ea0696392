import { every } from "../../platform/periodic.ts";
import type { Engine } from "../engine.ts";
import { forgetDeletedObjects } from "./forget-objects.ts";
import { enforceRetention } from "./retention.ts";

export async function startRetention(engine: Engine): Promise<void> {
  const periodMs = 60_000;
  await every(engine, { name: "retention", periodMs, offsetMs: 3000 }, () => enforceRetention(engine));
  await every(engine, { name: "deleted-objects", periodMs, offsetMs: 33_000 }, () => forgetDeletedObjects(engine));
}
