import { router } from "../api/procedures.ts";

export const configurationRouter = router({});
