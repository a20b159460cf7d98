import { TextField } from "@/ui/field";

const SHORTEST = 10;

export function NewPassword({ label }: { label: string }) {
  return (
    <TextField
      label={label}
      name="password"
      type="password"
      autoComplete="new-password"
      required
      minLength={SHORTEST}
      hint={`At least ${SHORTEST} characters.`}
    />
  );
}
