import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { provideProgram } from "../../bin/tasks/provide-program.js";
import { setup } from "../global-setup.ts";
import { startInstallation } from "../killable-installation.ts";

const TOKEN = "a token for the scraper";

after(await setup());
// The package of conda-forge has the server alone.
const program = await provideProgram("/usr/bin/promtool", "prometheus");

function promtool(line: string, input?: string): string {
  const cwd = join(import.meta.dirname, "../../docs/prometheus");
  return execFileSync(program, line.split(" "), { cwd, input, encoding: "utf8" });
}

test("promtool accepts the rules, and each fires in its tests", () => {
  assert.match(promtool("check rules alerts.yml"), /SUCCESS/);
  assert.match(promtool("test rules alerts.test.yml"), /SUCCESS/);
});

for (const processes of ["1", "2"]) {
  test(`promtool accepts the operator's and a tenant's metrics, with --processes ${processes}`, async () => {
    await using installation = await startInstallation({
      SIGNALBOX_METRICS_TOKEN: TOKEN,
      SIGNALBOX_PROCESSES: processes,
    });
    const { tenant } = installation;
    await tenant.queue("orders");
    await tenant.put("orders", "hello");
    await tenant.drain("orders");

    const operators = await tenant.rest("GET", "/metrics", undefined, { authorization: `Bearer ${TOKEN}` });
    const tenants = await tenant.rest("GET", "/v1/metrics");

    assert.equal(operators.body.match(/^signalbox_put_duration_seconds_count/gm).length, Number(processes));
    assert.match(tenants.body, /^signalbox_queue_depth/m);
    for (const { body } of [operators, tenants]) promtool("check metrics", body);
  });
}
