import { Check, Copy } from "lucide-react";
import { useRef, useState } from "react";
import { Button } from "./button";
import { Input } from "./field";

/** A link or a key, with a button that copies it. */
export function CopyField({ label, value }: { label: string; value: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();

  async function copy() {
    input.current?.select();
    try {
      await navigator.clipboard.writeText(value);
      setCopied(value);
    } catch {
      // Pages served over plain HTTP have no clipboard API.
      if (document.execCommand("copy")) setCopied(value);
    }
  }

  return (
    <div className="flex gap-2">
      <Input
        ref={input}
        readOnly
        aria-label={label}
        value={value}
        onFocus={(event) => event.target.select()}
        className="flex-1 font-mono"
      />
      <Button icon={copied === value ? Check : Copy} onClick={copy}>
        {copied === value ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}
