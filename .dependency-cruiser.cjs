/** The server's layers, lowest first. All other folders are features, which sit between `api` and `http`. */
const below = [
  ["platform"],
  ["tenants"],
  ["catalog"],
  ["expressions", "routing", "cloudevents"],
  ["messages"],
  ["lanes", "webhooks"],
];
const tests = "\\.test\\.ts$";

const layers = below.map((folders, index) => ({
  name: `layer-${folders[0]}`,
  severity: "error",
  from: { path: `^server/(${folders.join("|")})/`, pathNot: tests },
  to: {
    path: "^server/",
    pathNot: `^server/(${below
      .slice(0, index + 1)
      .flat()
      .join("|")})/`,
  },
}));

module.exports = {
  forbidden: [
    ...layers,
    {
      name: "only-types-from-the-server",
      severity: "error",
      from: {
        path: "^(app|components|client|cli)/",
        pathNot: [tests, "^cli/(admin/|start\\.ts|open-|objects/own-document\\.ts)"],
      },
      to: { path: "^server/", dependencyTypesNot: ["type-only"] },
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
