import compressors from "@/api/compressors.json";
import { useProjects } from "@/features/projects/queries";
import { COMPRESSIONS } from "@/lib/metrics";
import { RadioCards } from "@/ui/choices";
import { LabelledSelect, TextField } from "@/ui/field";
import { CodecPicker } from "./codec-picker";
import type { Settings } from "./settings";

const PROFILES = [
  { value: "size", label: "Sizes only", hint: "No timing. Takes seconds." },
  { value: "quick", label: "Quick", hint: "3 rounds. Estimates, with no verdict on time." },
  {
    value: "standard",
    label: "Standard",
    hint: "4 rounds of every metric, and up to 24 for close calls.",
  },
  { value: "thorough", label: "Thorough", hint: "20 rounds, for small differences." },
];

interface OptionsProps {
  settings: Settings;
  onChange: (changes: Partial<Settings>) => void;
}

export function Options({ settings, onChange }: OptionsProps) {
  const projects = useProjects().filter(({ role }) => role !== "viewer");
  const field = (name: keyof Settings) => ({
    value: settings[name],
    onChange: (event: { target: { value: string } }) => onChange({ [name]: event.target.value }),
  });
  return (
    <div className="flex flex-col gap-4">
      <RadioCards
        label="Profile"
        value={settings.profile}
        options={PROFILES}
        onChange={(profile) => onChange({ profile })}
        className="sm:grid-cols-2 lg:grid-cols-4"
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Name"
          placeholder="The payload's name"
          maxLength={200}
          {...field("name")}
        />
        <div className="grid grid-cols-3 gap-2">
          {COMPRESSIONS.map((name) => (
            <TextField
              key={name}
              label={`${name} level`}
              type="number"
              min={compressors[name].minimum}
              max={compressors[name].maximum}
              placeholder={`${compressors[name].default}`}
              {...field(`${name}_level`)}
            />
          ))}
        </div>
        <TextField
          label="Sweep"
          placeholder="1, 10, 100, 1000"
          hint="Scales a list to each of these item counts."
          {...field("sweep")}
        />
        <TextField label="List to sweep" placeholder="The largest" {...field("sweep_path")} />
        <TextField
          label="Path of the message"
          placeholder="payload.after"
          hint="Measures only this part of each document, without its envelope."
          {...field("payload_path")}
        />
        <TextField label="Paths to infer as maps" placeholder="user.flags" {...field("maps")} />
        <TextField label="Paths to infer as records" {...field("records")} />
        <TextField
          label="Fields that you read"
          placeholder="tick, entities[].id"
          hint="Also times reading only these."
          {...field("read_paths")}
        />
        {projects.length > 1 && (
          <LabelledSelect
            label="Project"
            value={settings.project}
            options={projects.map(({ name }) => ({ value: name, label: name }))}
            onChange={(project) => onChange({ project })}
          />
        )}
      </div>
      {settings.profile !== "size" && (
        <CodecPicker value={settings.codecs} onChange={(codecs) => onChange({ codecs })} />
      )}
    </div>
  );
}
