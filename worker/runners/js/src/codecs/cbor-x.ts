export { Encoder } from "cbor-x";
