import { router } from "../api/procedures.ts";

export const triggeringRouter = router({});
