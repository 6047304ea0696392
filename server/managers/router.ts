import { router } from "../api/procedures.ts";

export const managersRouter = router({});
