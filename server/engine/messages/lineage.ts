/** Limits the list of ancestors, since a chain grows for as long as somebody keeps replaying its last message. */
const MOST_ANCESTORS = 32;

export interface Parent {
  id: string;
  relation: "forward" | "reply" | "command" | "replay" | "triggerEvent" | "report";
  /**
   * The messages that the parent in turn was made from: the first of all, and then the latest. By these an erasure
   * finds a message even after retention has deleted those between.
   */
  ancestors?: string[];
}

/** What a new message that is made from `message` records of it. */
export function asParent(
  message: { id: string; properties: { parent?: Parent } },
  relation: Parent["relation"],
): Parent {
  const { id, properties } = message;
  const { parent } = properties;
  // A trigger event or a report holds none of its parent's content, so the chain of ancestors ends there.
  if (!parent || parent.relation === "triggerEvent" || parent.relation === "report") return { id, relation };
  const [root, ...later] = [...(parent.ancestors ?? []), parent.id];
  return { id, relation, ancestors: [root as string, ...later.slice(1 - MOST_ANCESTORS)] };
}
