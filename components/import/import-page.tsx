"use client";

import type { ReactNode } from "react";
import { PageHeader } from "../ui/page-header.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ConfigurationImport } from "./configuration-import.tsx";
import { MqscImport } from "./mqsc-import.tsx";

export function ImportPage(): ReactNode {
  return (
    <>
      <PageHeader title="Import" description="Define many objects at once. A dry run shows the result first." />
      <Tabs
        label="Format"
        tabs={[
          { value: "mqsc", label: "MQSC script", content: <MqscImport /> },
          { value: "yaml", label: "Configuration file", content: <ConfigurationImport /> },
        ]}
      />
    </>
  );
}
