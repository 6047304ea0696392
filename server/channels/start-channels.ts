import type { StartFeature } from "../api/feature.ts";

export const startChannels: StartFeature = () => undefined;
