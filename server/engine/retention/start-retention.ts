import { every } from "../../platform/periodic.ts";
import type { Engine } from "../engine.ts";
import { enforceRetention } from "./retention.ts";

export function startRetention(engine: Engine): Promise<void> {
  return every(engine, { name: "retention", periodMs: 60_000, offsetMs: 3000 }, () => enforceRetention(engine));
}
