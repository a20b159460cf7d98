export { Packr } from "msgpackr";
