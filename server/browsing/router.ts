import { router } from "../api/procedures.ts";

export const browsingRouter = router({});
