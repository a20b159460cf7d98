import { useEffect, useState } from "react";
import type { Problem } from "@/api/problem";
import { Segmented } from "@/ui/choices";
import { CodeEditor } from "@/ui/code";
import { type Pasted, pastedFile } from "./inputs";

const BOXES = [
  { value: "payload", label: "Payload" },
  { value: "schema", label: "Schema" },
] as const;
const HINTS = {
  payload: '{"id": 7, "name": "A sample"}',
  schema: "Optional. Without one, a schema is inferred.",
};

interface PasteBoxProps {
  pasted: Pasted;
  problem?: Problem;
  onChange: (pasted: Pasted) => void;
}

export function PasteBox({ pasted, problem, onChange }: PasteBoxProps) {
  const [box, setBox] = useState<keyof Pasted>("payload");
  const nameOf = (each: keyof Pasted) => pastedFile(pasted[each].slice(0, 100_000), each).name;
  const faulty = BOXES.find(({ value }) => pasted[value] && nameOf(value) === problem?.file)?.value;

  useEffect(() => {
    if (faulty) setBox(faulty);
  }, [faulty]);

  return (
    <div className="flex min-w-0 flex-col rounded-lg border">
      <div className="flex items-center justify-between border-b py-1.5 pr-1.5 pl-3">
        <span className="font-medium text-sm">Or paste</span>
        <Segmented hideLabel label="What to paste" value={box} options={BOXES} onChange={setBox} />
      </div>
      <div className="h-48">
        <CodeEditor
          label={`Pasted ${box}`}
          fileName={box === "payload" ? "pasted.json" : "schema.proto"}
          hint={HINTS[box]}
          value={pasted[box]}
          problem={faulty === box ? problem : undefined}
          onChange={(text) => onChange({ ...pasted, [box]: text })}
          className="h-full rounded-b-lg"
        />
      </div>
    </div>
  );
}
