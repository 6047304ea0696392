import { createContext } from "react";

/** Counts a form with unsaved input in (1) or out (-1) of the tab around it, which stays mounted while it has any. */
export const CountUnsaved = createContext<(change: 1 | -1) => void>(() => undefined);
