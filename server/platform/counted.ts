export { counted } from "../../common/counted.ts";
