import { router } from "../api/procedures.ts";

export const operatorRouter = router({});
