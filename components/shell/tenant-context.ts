"use client";

import { createContext } from "react";

/** The name of the tenant whose page is shown. A person's own account and the operator's page have none. */
export const TenantContext = createContext<string | undefined>(undefined);
