"use client";

import { createContext } from "react";

/** True for somebody who may only look. Controls that change things are then disabled; the server refuses anyway. */
export const ReadOnlyContext = createContext(false);
