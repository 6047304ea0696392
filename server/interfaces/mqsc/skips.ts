import { EVENTS_TOPIC, SYSTEM_QUEUES } from "../../catalog/names.ts";
import { IBM_DEAD_LETTER_QUEUE } from "./attributes.ts";
import { type Command, excerpt, type Parameter, titleOf } from "./command.ts";
import { defaultObjectOf } from "./default-objects.ts";
import { isTypeName, OBJECT_TYPES } from "./object-types.ts";
import { type NotReady, Tally } from "./report.ts";
import { consequenceOf } from "./skipped-attributes.ts";
import { BASE_TOPIC } from "./topic-types.ts";
import { words } from "./vocabulary.ts";

const OTHER_CHANNEL_TYPES = words("SVR RQSTR CLNTCONN SVRCONN CLUSSDR CLUSRCVR AMQP MQTT");
const NAMED_OBJECTS = 3;

export function isIbmObject(name: string): boolean {
  return name.startsWith("SYSTEM.") && !SYSTEM_QUEUES.includes(name);
}

function givenValue({ parameters }: Command, keyword: string): string {
  return parameters.get(keyword)?.values?.[0]?.toUpperCase() ?? "";
}

/** Why a subscription is not one that an administrator made for an application's queue. */
function varietyOfSubscription(command: Command): string | undefined {
  if (givenValue(command, "DESTCLAS") === "MANAGED") return " DESTCLAS(MANAGED)";
  const keyword = ["DEST", "TOPICOBJ"].find((it) => {
    const name = givenValue(command, it).trimEnd();
    return isIbmObject(name) && ![BASE_TOPIC, EVENTS_TOPIC, IBM_DEAD_LETTER_QUEUE].includes(name);
  });
  return keyword && ` ${keyword}(SYSTEM.*)`;
}

const INHERITED =
  "It holds for puts through that object. Topics below it, and other ways to its string, do not inherit it.";

/** Decides which valid commands have no meaning here, and keeps count of all that is left out. */
export class Skips {
  readonly commands = new Tally();
  readonly attributes = new Tally();
  /** So that a later ALTER or START of a skipped object is skipped for the same reason. */
  readonly #objects = new Map<string, string>();
  readonly #consequences = new Map<string, { consequence: string; places: string[] }>();

  /** Counts the command if it is one to skip. */
  skips(command: Command, isSupported: boolean): boolean {
    const { verb, type } = command;
    const variety = isSupported ? this.#varietyOf(command) : "";
    if (variety === undefined) return false;
    this.commands.add(`${verb} ${type}${variety}`);
    return true;
  }

  /** Counts the command's attributes that have no meaning here. */
  noteAttributes(command: Command): void {
    if (!isTypeName(command.type)) return;
    const { skipped } = OBJECT_TYPES[command.type];
    for (const parameter of command.parameters.values()) {
      const isInherited = command.type === "TOPIC" && ["PUB", "DEFPRTY"].includes(parameter.name);
      if (isInherited && !["ASPARENT", "ENABLED"].includes(givenValue(command, parameter.name)))
        this.#note(`${written(parameter)} holds only partly`, INHERITED, command, parameter.line);
      if (!skipped.includes(parameter.name)) continue;
      this.attributes.add(parameter.name);
      const consequence = consequenceOf(parameter);
      if (consequence) this.#note(`${written(parameter)} was skipped`, consequence, command, parameter.line);
    }
  }

  notReady(): NotReady[] {
    return [...this.#consequences].map(([attribute, { consequence, places }]) => {
      const more = places.length > NAMED_OBJECTS ? ` and ${places.length - NAMED_OBJECTS} more` : "";
      const where = places.slice(0, NAMED_OBJECTS).join(", ") + more;
      return { kind: "attribute", message: `${attribute} in ${where}. ${consequence}` };
    });
  }

  #varietyOf(command: Command): string | undefined {
    const { verb, type, name } = command;
    if ((verb === "DEFINE" || verb === "ALTER") && defaultObjectOf(command) === name) return undefined;
    // A dump defines the system queues too, with limits that would only harm ours.
    if (verb === "DEFINE" ? name.startsWith("SYSTEM.") : verb !== "DISPLAY" && isIbmObject(name)) return "(SYSTEM.*)";
    const key = `${type} ${name}`;
    const channelType = givenValue(command, "CHLTYPE");
    const ofSubscription = type === "SUB" && verb === "DEFINE" ? varietyOfSubscription(command) : undefined;
    if (verb === "DISPLAY") return this.#objects.get(key);
    if (OTHER_CHANNEL_TYPES.includes(channelType)) {
      // A client connection shares its name with the channel that it calls.
      if (channelType === "CLNTCONN") return " CHLTYPE(CLNTCONN)";
      this.#objects.set(key, ` CHLTYPE(${channelType})`);
    } else if (ofSubscription) this.#objects.set(key, ofSubscription);
    else if (verb === "DEFINE") this.#objects.delete(key);
    return this.#objects.get(key);
  }

  #note(attribute: string, consequence: string, command: Command, line: number): void {
    const known = this.#consequences.get(attribute) ?? { consequence, places: [] };
    known.places.push(`${titleOf(command)} on line ${line}`);
    this.#consequences.set(attribute, known);
  }
}

function written({ name, values }: Parameter): string {
  return values ? `${name}(${excerpt(values.join(","))})` : name;
}
