import type { components } from "./schema";

export type Schemas = components["schemas"];

export type Analysis = Schemas["Analysis"];
export type Endpoints = Schemas["Endpoints"];
export type Environment = Schemas["Environment"];
export type Measurement = Schemas["Measurement"];
export type Ratio = Schemas["Ratio"];
export type Run = Schemas["Run"];
export type RunSummary = Schemas["RunSummary"];
export type Size = Schemas["Size"];
