"use client";

import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding-browser.js";
import { Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { firstTokens, hexTokens, isJson, jsonTokens, type Token, xmlTokens } from "./body-tokens.ts";
import { Button, IconButton } from "./button.tsx";
import { cn } from "./cn.ts";
import { CopyButton } from "./copy-button.tsx";
import { formatBytes } from "./format.ts";
import { Segmented } from "./segmented.tsx";

interface BodyViewerProps {
  contentType?: string | null;
  body?: string | null;
  bodyBase64?: string | null;
  label?: string;
}

interface Content {
  bytes: Uint8Array<ArrayBuffer>;
  text: string;
}

const views = {
  JSON: ({ text }: Content): Iterable<Token> => jsonTokens(text),
  XML: ({ text }: Content): Iterable<Token> => xmlTokens(text),
  Text: ({ text }: Content): Iterable<Token> => [{ kind: "plain", text }],
  Hex: ({ bytes }: Content): Iterable<Token> => hexTokens(bytes),
};
type View = keyof typeof views;

const colours = { name: "text-accent", string: "text-success", literal: "text-warning", quiet: "text-muted" };
const firstCharacters = 32_000;
// Past this many characters a view is drawn without colours, as one text node and not a node for each token.
const mostColoured = 128_000;

function read({ contentType, body, bodyBase64 }: BodyViewerProps): Content & { offered: [View, ...View[]] } {
  const bytes = bodyBase64
    ? Uint8Array.from(atob(bodyBase64), (byte) => byte.charCodeAt(0))
    : new TextEncoder().encode(body ?? "");
  const charset = contentType?.match(/charset="?([^";]+)/i)?.[1] ?? "utf-8";
  const text = legacyHookDecode(bytes, (bodyBase64 && normalizeEncoding(charset)) || "utf-8");
  if (isJson(text)) return { bytes, text, offered: ["JSON", "Text", "Hex"] };
  if (/^\s*</.test(text)) return { bytes, text, offered: ["XML", "Text", "Hex"] };
  return { bytes, text, offered: bodyBase64 ? ["Hex", "Text"] : ["Text", "Hex"] };
}

function download(bytes: Content["bytes"]): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: "body" }).click();
  URL.revokeObjectURL(href);
}

function coloured({ kind, text }: Token, position: number): ReactNode {
  return kind === "plain" ? (
    text
  ) : (
    <span key={position} className={colours[kind]}>
      {text}
    </span>
  );
}

export function BodyViewer({ contentType, body, bodyBase64, label = "Body" }: BodyViewerProps): ReactNode {
  const content = useMemo(() => read({ contentType, body, bodyBase64 }), [contentType, body, bodyBase64]);
  const [chosen, choose] = useState<View>();
  const [characters, setCharacters] = useState(firstCharacters);
  const view = chosen && content.offered.includes(chosen) ? chosen : content.offered[0];
  const { drawn, more } = useMemo(() => {
    const { tokens, more } = firstTokens(views[view](content), characters);
    return { more, drawn: characters > mostColoured ? tokens.map(({ text }) => text).join("") : tokens.map(coloured) };
  }, [content, view, characters]);

  return (
    <div className="min-w-0 overflow-clip rounded-lg border bg-canvas">
      <div className="flex items-center gap-1 border-b bg-surface p-1.5">
        <Segmented
          label={`${label} format`}
          value={view}
          onChange={choose}
          options={content.offered.map((value) => ({ value, label: value }))}
        />
        <span className="ml-auto truncate pl-2 text-muted text-xs">{contentType}</span>
        <span className="shrink-0 px-1 text-muted text-xs">{formatBytes(content.bytes.length)}</span>
        {view !== "Hex" && <CopyButton text={content.text} label={label.toLowerCase()} />}
        <IconButton
          size="sm"
          label={`Download ${label.toLowerCase()}`}
          icon={Download}
          onClick={() => download(content.bytes)}
        />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard. */}
      <section aria-label={`${label} content`} tabIndex={0} className="max-h-112 overflow-auto p-3 -outline-offset-2">
        <pre className={cn("text-xs leading-5", view !== "Hex" && "wrap-anywhere whitespace-pre-wrap")}>{drawn}</pre>
        {content.bytes.length === 0 && <p className="text-muted">Empty.</p>}
      </section>
      {more && (
        <div className="flex items-center justify-between border-t bg-surface py-1.5 pr-1.5 pl-3 text-muted text-xs">
          Only the beginning is shown.
          <Button size="sm" onClick={() => setCharacters(characters * 4)}>
            Show more
          </Button>
        </div>
      )}
    </div>
  );
}
