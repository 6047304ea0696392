import { router } from "../api/procedures.ts";

export const sourcesRouter = router({});
