import { router } from "../api/procedures.ts";

export const recoveryRouter = router({});
