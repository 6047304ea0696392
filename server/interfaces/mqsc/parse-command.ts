import { didYouMean } from "../../platform/near-names.ts";
import { type Command, CommandError, excerpt, type Parameter, type Statement, soleValue } from "./command.ts";
import { KEYWORD_SYNONYMS, OPPOSITES, TYPE_SYNONYMS, TYPES_OF_VERB, VERB_SYNONYMS } from "./vocabulary.ts";

function keywordOf({ name }: Parameter): string {
  return KEYWORD_SYNONYMS.get(name) ?? name;
}

function byKeyword(parameters: Parameter[]): Map<string, Parameter> {
  const found = new Map<string, Parameter>();
  for (const parameter of parameters) {
    const name = keywordOf(parameter);
    if (found.has(name)) throw new CommandError(parameter, `${excerpt(name)} is given twice.`);
    found.set(name, { ...parameter, name });
  }
  for (const [negative, positive] of OPPOSITES) {
    const parameter = found.get(negative);
    if (parameter && found.has(positive))
      throw new CommandError(parameter, `Give ${positive} or ${negative}, not both.`);
  }
  return found;
}

/** Throws a `CommandError` for anything that is not a command of the language. */
export function parseCommand({ line, parameters, fault }: Statement): Command {
  if (fault) throw new CommandError(fault, fault.message);
  const [first, ...rest] = parameters;
  const verb = VERB_SYNONYMS.get(first?.name ?? "") ?? first?.name ?? "";
  if (verb === "END" && rest.length === 0) return { line, verb, type: "", name: "", parameters: new Map() };
  const types = TYPES_OF_VERB.get(verb);
  if (!types || first?.values) {
    const hint = first?.values ? "" : didYouMean(verb, TYPES_OF_VERB.keys());
    const advice = hint || " If it belongs to the command above, end that command's line with +.";
    throw new CommandError({ line }, `"${excerpt(verb)}" is not a command.${advice}`);
  }
  const object = rest.find((parameter) => !["REPLACE", "NOREPLACE"].includes(keywordOf(parameter)));
  if (!object) throw new CommandError({ line }, `${verb} needs an object type, such as ${types[0]}.`);
  const type = TYPE_SYNONYMS.get(object.name) ?? object.name;
  if (!types.includes(type)) {
    throw new CommandError(object, `${verb} has no object type "${excerpt(type)}".${didYouMean(type, types)}`);
  }
  const name = object.values ? soleValue(object) : "";
  return { line, verb, type, name, parameters: byKeyword(rest.filter((parameter) => parameter !== object)) };
}
