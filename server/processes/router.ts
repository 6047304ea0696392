import { router } from "../api/procedures.ts";

export const processesRouter = router({});
