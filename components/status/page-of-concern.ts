import type { Outputs } from "../api/trpc.ts";
import { pageOf } from "../palette/object-kinds.ts";
import { paths, withQuery } from "../shell/paths.ts";

export type Concern = Outputs["monitoring"]["overview"]["attention"][number];

/** Where it can be mended. */
export function pageOfConcern({ type, kind, name, manager }: Concern): string {
  if (kind === "tenant") return withQuery(paths.settings, { tab: "usage" });
  return type === "deadLetters" ? paths.deadLetters : pageOf({ kind, name, manager });
}
