/** The server's layers, lowest first. Each imports only from itself and those before it, types included. */
const layers = [
  "platform",
  "identity",
  "expressions",
  "catalog",
  "engine",
  "delivery",
  "history",
  "health",
  "interfaces",
];
const tests = "\\.test\\.ts$";

module.exports = {
  forbidden: [
    ...layers.map((layer, index) => ({
      name: `layer-${layer}`,
      severity: "error",
      from: { path: `^server/${layer}/`, pathNot: tests },
      to: { path: "^server/", pathNot: `^server/(${layers.slice(0, index + 1).join("|")})/` },
    })),
    {
      name: "every-server-folder-is-a-layer",
      severity: "error",
      from: {},
      to: { path: "^server/[^/]+/", pathNot: `^server/(${layers.join("|")})/` },
    },
    {
      name: "only-the-engine-writes-its-state",
      severity: "error",
      from: { pathNot: ["^server/engine/", tests] },
      to: { path: "^server/engine/commit/(plan|queue-plan|snapshot|commit-context|write-plan)\\.ts$" },
    },
    {
      name: "the-server-stands-alone",
      severity: "error",
      from: { path: "^(server|common)/", pathNot: tests },
      to: { path: "^(app|components|bin|cli|client|packages)/" },
    },
    {
      name: "only-types-from-the-server",
      severity: "error",
      from: {
        path: "^(app|components|client|common|cli)/",
        pathNot: [tests, "^cli/(admin/|private-postgres/|processes/|start\\.ts|open-|objects/own-document\\.ts)"],
      },
      to: { path: "^server/", dependencyTypesNot: ["type-only"] },
    },
    {
      name: "the-sdk-takes-the-server's-types-in-one-place",
      severity: "error",
      from: { path: "^client/", pathNot: [tests, "^client/(server-types\\.ts|reference/)"] },
      to: { path: "^(server|cli)/" },
    },
    {
      name: "no-cycles-between-files",
      severity: "error",
      from: { pathNot: "/generated/" },
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, exclude: "/generated/", tsPreCompilationDeps: true },
};
