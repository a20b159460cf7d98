import type { Schemas } from "@/api/types";
import type { Option } from "@/ui/field";

export type Role = Schemas["Project"]["role"];

export const ROLES: Option<Role>[] = [
  { value: "viewer", label: "Viewer" },
  { value: "member", label: "Member" },
  { value: "owner", label: "Owner" },
];

export function roleLabel(role: Role): string {
  return ROLES.find(({ value }) => value === role)?.label ?? role;
}
