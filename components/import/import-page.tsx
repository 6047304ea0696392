"use client";

import { type ReactNode, useState } from "react";
import { PageHeader } from "../ui/page-header.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { useUnsavedInput } from "../ui/unsaved-input.ts";
import { ConfigurationImport } from "./configuration-import.tsx";
import { MqscImport } from "./mqsc-import.tsx";

export function ImportPage(): ReactNode {
  // Held here, since a closed tab is unmounted.
  const [script, setScript] = useState("");
  const [file, setFile] = useState("");
  const [applied, setApplied] = useState([""]);
  const onApplied = (text: string): void => setApplied([...applied, text]);
  useUnsavedInput(!applied.includes(script) || !applied.includes(file));
  return (
    <>
      <PageHeader title="Import" description="Define many objects at once. A dry run shows the result first." />
      <Tabs
        label="Format"
        tabs={[
          {
            value: "mqsc",
            label: "MQSC script",
            content: <MqscImport script={script} onChange={setScript} onApplied={onApplied} />,
          },
          {
            value: "yaml",
            label: "Configuration file",
            content: <ConfigurationImport file={file} onChange={setFile} onApplied={onApplied} />,
          },
        ]}
      />
    </>
  );
}
