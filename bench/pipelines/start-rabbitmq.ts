import { writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { freePort } from "../machine/listen.ts";
import { provideStore } from "../machine/provide-store.ts";
import { isListening, startProcess } from "../machine/start-process.ts";
import type { Store } from "./pipeline.ts";

export async function startRabbitmq(resources: AsyncDisposableStack, folder: string): Promise<Store> {
  const command = await provideStore("rabbitmq-server", 4);
  // Erlang would otherwise start a port mapper that listens everywhere and outlives the run.
  const mapperPort = await freePort();
  const mapper = { ERL_EPMD_ADDRESS: "127.0.0.1", ERL_EPMD_PORT: String(mapperPort) };
  await startProcess(resources, {
    command: join(dirname(command), "epmd"),
    args: [],
    env: mapper,
    folder,
    isReady: () => isListening(mapperPort),
  });

  const port = await freePort();
  await writeFile(join(folder, "rabbitmq.conf"), `listeners.tcp.1 = 127.0.0.1:${port}\n`);
  await writeFile(join(folder, "plugins"), "[].\n");
  const env = {
    ...mapper,
    PATH: `${dirname(command)}${delimiter}${process.env.PATH}`,
    HOME: folder,
    ERL_FLAGS: "-kernel inet_dist_use_interface {127,0,0,1}",
    RABBITMQ_NODENAME: "bench@localhost",
    RABBITMQ_DIST_PORT: String(await freePort()),
    RABBITMQ_CONF_ENV_FILE: join(folder, "rabbitmq-env.conf"),
    RABBITMQ_CONFIG_FILE: join(folder, "rabbitmq.conf"),
    RABBITMQ_ADVANCED_CONFIG_FILE: join(folder, "advanced.config"),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, "plugins"),
    RABBITMQ_MNESIA_BASE: join(folder, "data"),
    RABBITMQ_LOG_BASE: join(folder, "log"),
    // No busy waiting, because the broker shares its cores.
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: "+sbwt none +sbwtdcpu none +sbwtdio none",
  };
  const { pid } = await startProcess(resources, { command, args: [], env, folder, isReady: () => isListening(port) });

  const url = `amqp://127.0.0.1:${port}`;
  const { connect } = await import("amqplib");
  const client = await connect(url);
  const { version } = client.connection.serverProperties;
  await client.close();
  return { url, pid, version: `RabbitMQ ${version}` };
}
