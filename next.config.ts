import type { NextConfig } from "next";

const config: NextConfig = {
  distDir: process.env.SIGNALBOX_DIST_DIR ?? ".next",
  poweredByHeader: false,
  agentRules: false,
  images: { unoptimized: true },
  // Types are checked by tsc. Next rewrites any tsconfig that does not extend another, so it gets one that does.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "app/tsconfig.json" },
};

export default config;
