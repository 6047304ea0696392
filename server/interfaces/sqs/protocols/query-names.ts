const IRREGULAR: Record<string, string> = {
  Actions: "ActionName",
  Failed: "BatchResultErrorEntry",
  queueUrls: "QueueUrl",
  tags: "Tag",
};

/** The Query protocol has no element for a whole list or map. Each item is an element with the name that this gives. */
export function itemName(action: string, member: string): string {
  if (member === "Entries") return `${action}RequestEntry`;
  if (member === "Successful" || member === "Results") return `${action}ResultEntry`;
  return IRREGULAR[member] ?? member.replace(/s$/, "");
}

/** The members that are maps, with what an item's key is called. */
export const MAP_KEYS: Record<string, string | undefined> = {
  Attributes: "Name",
  MessageAttributes: "Name",
  MessageSystemAttributes: "Name",
  Tags: "Key",
  tags: "Key",
};
