import type { NextConfig } from "next";

const config: NextConfig = {
  // The build takes along the few files of Next.js that serve it, so the package need not install the rest.
  output: "standalone",
  // Otherwise a lockfile in a folder above this one would change the layout of that build.
  outputFileTracingRoot: import.meta.dirname,
  // Native code for resizing images, which is not used, and would tie the package to the platform that built it.
  outputFileTracingExcludes: { "*": ["node_modules/{sharp,@img}/**"] },
  // The server may have no right to write in the folder that it is installed in.
  experimental: { isrFlushToDisk: false },
  poweredByHeader: false,
  agentRules: false,
  images: { unoptimized: true },
  // Types are checked by tsc. Next rewrites any tsconfig that does not extend another, so it gets one that does.
  typescript: { ignoreBuildErrors: true, tsconfigPath: "app/tsconfig.json" },
};

export default config;
