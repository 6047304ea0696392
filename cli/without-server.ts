import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";

/** The launcher of the server's package, if that is installed beside this one: both globally, or both in a project. */
function findServer(): URL | undefined {
  try {
    const manifest = createRequire(import.meta.url).resolve("signalbox/package.json");
    return new URL("bin/signalbox.js", pathToFileURL(manifest));
  } catch {
    return undefined;
  }
}

async function runOnServer(name: string): Promise<void> {
  const launcher = findServer();
  if (!launcher) {
    throw new Error(
      `"signalbox ${name}" needs the server, and this is signalbox-cli, the command line without it.
On Linux or macOS, run these in a clone of Signalbox. The server's package has every command that this one has.
  npm pack
  npm uninstall --global signalbox-cli
  npm install --global ./signalbox-VERSION.tgz`,
    );
  }
  // Only one of two packages gets the name "signalbox" on PATH, and it should not matter which.
  await import(launcher.href);
}

/** Takes the place of server-commands.ts in the package signalbox-cli. */
export function addServerCommands(program: Command): void {
  for (const name of ["start", "admin"]) {
    program
      .command(name)
      .description('needs the server\'s package, "signalbox"')
      .allowUnknownOption()
      .allowExcessArguments()
      .helpOption(false)
      .action(() => runOnServer(name));
  }
}
