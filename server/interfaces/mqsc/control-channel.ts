import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { pingChannel, startChannel, stopChannel } from "../../delivery/channels/control-channel.ts";
import { requireType } from "../../delivery/channels/find-channels.ts";
import type { Command } from "./command.ts";
import { refOf, requireKeywords } from "./define-object.ts";
import type { Outcome } from "./report.ts";
import type { Session } from "./session.ts";
import { words } from "./vocabulary.ts";

const OPTIONS = words("CHLDISP CMDSCOPE IGNSTATE MODE STATUS CONNAME QMNAME DATALEN");

/** All that can be known without calling the other end. */
function rehearsePing(draft: Draft, channel: Entry<"channel">): Outcome {
  requireType(channel, "sender");
  const receivers = draft
    .all("manager")
    .filter(({ name }) => draft.find("channel", channel.name, name)?.settings.type === "receiver");
  if (channel.sealed !== null || receivers.length === 1)
    return { outcome: "done", message: "The other end is not called in a dry run." };
  return { outcome: "failed", message: "The channel is unpaired." };
}

/** START, STOP and PING. */
export async function controlChannel(command: Command, session: Session): Promise<Outcome> {
  const ref = refOf(command, session.manager);
  const { services, scope } = session.caller;
  requireKeywords(command, OPTIONS);
  const draft = await session.settled();
  const channel = draft.get("channel", ref);
  if (command.verb === "PING") {
    if (session.dryRun) return rehearsePing(draft, channel);
    const { reachable, detail } = await pingChannel(services, scope, ref);
    return { outcome: reachable ? "done" : "failed", message: detail };
  }
  if (!session.dryRun) await (command.verb === "START" ? startChannel : stopChannel)(services, scope, ref);
  const staysStopped = command.verb === "STOP" && command.parameters.get("STATUS")?.values?.[0] === "INACTIVE";
  return {
    outcome: "done",
    ...(staysStopped && { message: "STATUS(INACTIVE) was skipped: it stays stopped until START." }),
  };
}
