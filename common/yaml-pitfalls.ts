import { type ErrorCode, isMap, isScalar, type Node, Scalar, type YAMLError } from "yaml";

// YAML gives a meaning to characters that conditions, templates and paths use too. These checks refuse what it would
// otherwise change without a word, and each says how to write the value instead.

const QUOTE = "Put the whole value in single quotes, and double any ' inside it.";
const TAG = `YAML takes a ! at the start of a value for a tag, and drops it. ${QUOTE}`;
const STANDARD_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)$/;
/** A longer condition is refused for its length. */
const LONGEST_CONDITION = 65_536;
/** A condition's comments and quoted texts. The last text may lack its closing quote. */
const COMMENT_OR_TEXT = /\/\/.*|[rR]("""|'''|"|')[\s\S]*?(?:\1|$)|("""|'''|"|')(?:\\[\s\S]|[\s\S])*?(?:\2|$)/g;

const UNQUOTED = `YAML cannot read this line. Check its indentation. If a value holds : , [ ] { } or starts with a quote or a sign: ${QUOTE.toLowerCase()}`;
const NO_BREAK_SPACE = "the line holds a no-break space. Type an ordinary one.";
const INDENTATION = "the indentation is wrong. Indent with spaces, and line up the keys of one item.";

const SYNTAX_CAUSES: Partial<Record<ErrorCode, string>> = {
  TAG_RESOLVE_FAILED: TAG,
  BAD_DQ_ESCAPE: `between double quotes, YAML takes \\ for an escape. ${QUOTE}`,
  TAB_AS_INDENT: "YAML does not allow a tab as indentation. Use spaces.",
  BAD_INDENT: `${INDENTATION} Close each [ and { that comes before.`,
  MULTILINE_IMPLICIT_KEY: `a key needs a colon and a space after it, or else ${INDENTATION}`,
};

/** What comes with text that is copied from a web page. The parser may stumble over it only some lines later. */
export function pastingSlip(text: string): { at: number; cause: string } | undefined {
  const found = /^```|^ *(-|(- )?\w+:)?\u00a0/m.exec(text);
  if (!found) return undefined;
  const cause = found[0] === "```" ? "``` is Markdown, not YAML. Remove those lines." : NO_BREAK_SPACE;
  return { at: found.index, cause };
}

/** The cause of a syntax error, without the parser's own terms. */
export function syntaxCause({ code, message }: YAMLError, line: string): string {
  if (line.includes("\u00a0")) return NO_BREAK_SPACE;
  if (/^Missing closing .quote/.test(message)) return "a quote that opens on or before this line is not closed.";
  if (/(^|[-:,[])\s*!/.test(line) && /tag/i.test(message)) return TAG;
  return SYNTAX_CAUSES[code] ?? UNQUOTED;
}

/** In "C:\temp" YAML reads a tab, and in "C:\Programs" a paragraph separator. */
function damagesPath(key: string, written: string): boolean {
  const isPath =
    ["program", "allow", "powershell"].includes(key) || (key === "args" && /^"[a-z]:\\[^\\]/i.test(written));
  return isPath && /\\[0abefnrtvNLP_]/.test(written.replaceAll("\\\\", ""));
}

function isCutShort(condition: string): boolean {
  // A text that is not closed swallows the mark at the end.
  const code = `${condition}\n.`.replace(COMMENT_OR_TEXT, "");
  return !code.endsWith("\n.") || code.split(/[([{]/).length > code.split(/[)\]}]/).length;
}

/** Whether joining lines has moved what followed a // comment into it. */
function foldsIntoComment(condition: string, written: string): boolean {
  const bare = (text: string): string => text.replace(/["'\\]/g, "").trimEnd();
  const lines = bare(written);
  let at = 0;
  for (const [found] of condition.matchAll(COMMENT_OR_TEXT)) {
    if (found.startsWith("//")) at = lines.indexOf(bare(found), at);
    if (at < 0) return true;
  }
  return false;
}

function conditionPitfall({ value, type, anchor }: Scalar, written: string, following: string): string | undefined {
  if (typeof value !== "string" || value.length > LONGEST_CONDITION) return undefined;
  if (anchor?.startsWith("&")) return `YAML takes && at the start of a value for an anchor, and drops it. ${QUOTE}`;
  if (type === Scalar.QUOTE_DOUBLE && /\\[0abefvNLP_]/.test(written.replaceAll("\\\\", "")))
    return SYNTAX_CAUSES.BAD_DQ_ESCAPE;
  if (written.trimEnd().includes("\n") && foldsIntoComment(value, written))
    return "YAML joins these lines, so the // comment would hide the rest. Write the condition after |, which keeps lines apart.";
  if (type !== Scalar.PLAIN) return undefined;
  if (/\n\s*- /.test(written))
    return "YAML joins this condition and the next line into one. Conditions must line up; write a long one after |.";
  const end = /^\s*([#,])/.exec(following)?.[1];
  return end && isCutShort(value) ? `YAML ends this condition at the "${end}". ${QUOTE}` : undefined;
}

/** What YAML would change in the node, which is the value of `key` or one of its items. */
export function pitfallOf(node: Node, key: string, text: string): string | undefined {
  if (node.tag && !STANDARD_TAG.test(node.tag)) return TAG;
  if (isMap(node) && key === "conditions") return `YAML takes the ": " in this condition for a key. ${QUOTE}`;
  if (!isScalar(node)) return undefined;
  const [start, end, after] = node.range ?? [0, 0, 0];
  const following = text.slice(end, after + 1);
  if (key === "conditions") return conditionPitfall(node, text.slice(start, end), following);
  if (node.type === Scalar.QUOTE_DOUBLE && damagesPath(key, text.slice(start, end))) return SYNTAX_CAUSES.BAD_DQ_ESCAPE;
  const cutsTemplate = node.type === Scalar.PLAIN && /^[ \t]*#\S*\$\{/.test(following);
  return cutsTemplate ? `YAML takes the rest of the line from # for a comment. ${QUOTE}` : undefined;
}
