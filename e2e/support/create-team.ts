import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { installationEnvironment } from "./run-signalbox.ts";
import type { Team } from "./sign-in.ts";

let maker: ChildProcess | undefined;

/** Makes a team in the installation under test, through a process that ends with Cypress's own. */
export async function createTeam(tenant: string, config: Cypress.PluginConfigOptions): Promise<Team> {
  const script = join(config.projectRoot, "support", "team-maker.ts");
  maker ??= fork(script, { env: installationEnvironment(config), execArgv: [] });
  maker.send(tenant);
  const [answer] = await once(maker, "message");
  if (answer.error) throw new Error(answer.error);
  return answer;
}
