import { useId } from "react";
import { TextField } from "@/ui/field";

interface RootFieldProps {
  value: string;
  roots: string[];
  placeholder?: string | null;
  onChange: (value: string) => void;
}

export function RootField({ value, roots, placeholder, onChange }: RootFieldProps) {
  const list = useId();
  return (
    <div className="w-full max-w-sm">
      <TextField
        label="Root type"
        placeholder={placeholder ?? "The one that fits the payload"}
        list={list}
        value={value}
        spellCheck={false}
        onChange={({ target }) => onChange(target.value)}
      />
      <datalist id={list}>
        {roots.map((root) => (
          <option key={root} value={root} />
        ))}
      </datalist>
    </div>
  );
}
