import { useId } from "react";
import { Button } from "@/ui/button";
import { TextField } from "@/ui/field";

// More than these are offered only in the field's own list.
const FEW = 6;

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
      {roots.length > 1 && roots.length <= FEW && (
        <div className="mt-1.5 flex flex-wrap gap-1">
          {roots.map((root) => (
            <Button
              key={root}
              size="sm"
              aria-pressed={root === value}
              className="max-w-full aria-pressed:border-accent"
              onClick={() => onChange(root)}
            >
              <span className="truncate font-mono font-normal text-xs">{root}</span>
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}
