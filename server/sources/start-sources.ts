import type { StartFeature } from "../api/feature.ts";

export const startSources: StartFeature = () => undefined;
