"use client";

import { type ReactNode, useState } from "react";
import { PageHeader } from "../ui/page-header.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ConfigurationImport } from "./configuration-import.tsx";
import { MqscImport } from "./mqsc-import.tsx";

export function ImportPage(): ReactNode {
  // Held here, since a closed tab is unmounted.
  const [script, setScript] = useState("");
  const [file, setFile] = useState("");
  return (
    <>
      <PageHeader title="Import" description="Define many objects at once. A dry run shows the result first." />
      <Tabs
        label="Format"
        tabs={[
          { value: "mqsc", label: "MQSC script", content: <MqscImport script={script} onChange={setScript} /> },
          {
            value: "yaml",
            label: "Configuration file",
            content: <ConfigurationImport file={file} onChange={setFile} />,
          },
        ]}
      />
    </>
  );
}
