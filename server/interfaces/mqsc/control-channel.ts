import { pingChannel, startChannel, stopChannel } from "../../delivery/channels/control-channel.ts";
import type { Command } from "./command.ts";
import { objectOf, refOf, requireKeywords } from "./define-object.ts";
import type { Outcome } from "./report.ts";
import type { Session } from "./session.ts";
import { words } from "./vocabulary.ts";

const OPTIONS = words("CHLDISP CMDSCOPE IGNSTATE MODE STATUS CONNAME QMNAME DATALEN");

/** START, STOP and PING. */
export async function controlChannel(command: Command, session: Session): Promise<Outcome> {
  const ref = refOf(command, session.manager);
  const { services, scope } = session.caller;
  requireKeywords(command, OPTIONS);
  objectOf(await session.settled(), "CHANNEL", ref);
  if (session.dryRun) return { outcome: "done", message: "Not tried in a dry run." };
  if (command.verb === "PING") {
    const { reachable, detail } = await pingChannel(services, scope, ref);
    return { outcome: reachable ? "done" : "failed", message: detail };
  }
  await (command.verb === "START" ? startChannel : stopChannel)(services, scope, ref);
  const staysStopped = command.verb === "STOP" && command.parameters.get("STATUS")?.values?.[0] === "INACTIVE";
  return {
    outcome: "done",
    ...(staysStopped && { message: "STATUS(INACTIVE) was skipped: it stays stopped until START." }),
  };
}
