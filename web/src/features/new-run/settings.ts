import type { Run } from "@/api/types";
import { COMPRESSIONS } from "@/lib/metrics";
import type { InputFile } from "./inputs";

function levelFields(text: (name: (typeof COMPRESSIONS)[number]) => string) {
  const fields = Object.fromEntries(COMPRESSIONS.map((name) => [`${name}_level`, text(name)]));
  return fields as Record<`${(typeof COMPRESSIONS)[number]}_level`, string>;
}

/** The form's options, under the API's field names. Empty text is left to the API's default. */
export const DEFAULT_SETTINGS = {
  name: "",
  project: "",
  message: "",
  profile: "standard",
  codecs: "",
  sweep: "",
  sweep_path: "",
  payload_path: "",
  maps: "",
  records: "",
  read_paths: "",
  /** Empty splits a capture by endpoint, and nothing else. "none" splits nothing. */
  split: "",
  hosts: "",
  routes: "",
  skip: "",
  time: "",
  sent_with: "",
  ...levelFields(() => ""),
};
export type Settings = typeof DEFAULT_SETTINGS;

export function settingsOf({ name, project, options, files }: Run): Settings {
  // A name made from a file's name is not one to show in default shares.
  const chosen = !files.some((file) => name.includes(file.name.split("/").at(-1) ?? ""));
  return {
    name: chosen ? name : "",
    project: project ?? "",
    message: options.message ?? "",
    profile: options.profile,
    codecs: options.codecs.join(","),
    sweep: options.sweep.join(", "),
    sweep_path: options.sweep_path ?? "",
    payload_path: options.payload_path ?? "",
    maps: options.maps.join(),
    records: options.records.join(),
    read_paths: options.read_paths.join(),
    split: options.split ?? "none",
    hosts: options.hosts.join(),
    routes: options.routes.join(),
    skip: options.skip.join(),
    time: options.time.join(),
    sent_with: options.sent_with ?? "",
    ...levelFields((name) => `${options.levels[name]}`),
  };
}

export function toFormData(files: InputFile[], fields: Record<string, string>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value.trim()) form.append(name, value.trim());
  }
  for (const { kind, content, name } of files) {
    if (kind !== "ignored") form.append(kind, content, name);
  }
  return form;
}
