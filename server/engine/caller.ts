import type { Catalog } from "../catalog/catalog.ts";
import type { Scope } from "../identity/tenants/scope.ts";
import type { Engine } from "./engine.ts";

/** Takes back a change if there is no memory for its answer, which may show only once the answer is written as JSON. */
export type Undo = () => Promise<unknown>;

/** Waits until this many bytes may be loaded for an answer, or refuses. */
export type RoomForAnswer = (bytes: number, undo?: Undo) => Promise<void>;

/**
 * Who asks for an operation, with their tenant's settings. `Host` is the part of the server that the operation needs.
 */
export interface Caller<Host = Engine> {
  services: Host;
  scope: Scope;
  catalog: Catalog;
  /** Set only if the answer is sent over a connection. */
  roomForAnswer?: RoomForAnswer;
}
