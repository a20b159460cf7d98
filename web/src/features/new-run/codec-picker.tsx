import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { Schemas } from "@/api/types";
import { groupBy } from "@/lib/group-by";
import { Checkbox } from "@/ui/field";
import { ErrorNotice, Notice } from "@/ui/states";

type Codec = Schemas["Codec"];

interface CodecPickerProps {
  /** Comma-separated ids or globs. Empty is all but the transports. */
  value: string;
  onChange: (value: string) => void;
}

function matches(id: string, glob: string): boolean {
  const pattern = glob
    .replace(/[^\w*?]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll("?", ".");
  return new RegExp(`^${pattern}$`).test(id);
}

/** Offers only the codecs that some worker has. */
export function CodecPicker({ value, onChange }: CodecPickerProps) {
  const { data, error } = useQuery({
    queryKey: ["codecs"],
    queryFn: () => unwrap(api.GET("/api/v1/codecs")),
  });
  if (!data) return <ErrorNotice error={error} />;
  const codecs = data.items.filter((codec) => codec.available);
  if (codecs.length === 0)
    return <Notice tone="warn">No worker is up. A run will wait for one.</Notice>;

  const patterns = value ? value.split(",") : ["*"];
  const plain = codecs.filter((codec) => !codec.transport);
  // A transport is chosen only by its whole id.
  const chosen = codecs.filter(({ id, transport }) =>
    transport ? patterns.includes(id) : patterns.some((glob) => matches(id, glob)),
  );
  function set(changed: Codec[], checked: boolean) {
    const next = codecs.filter((each) =>
      changed.includes(each) ? checked : chosen.includes(each),
    );
    // An empty choice would mean all, so the last codec stays.
    if (next.length === 0) return;
    const whole = plain.every((codec) => next.includes(codec));
    const ids = next.filter((codec) => !whole || codec.transport).map(({ id }) => id);
    onChange((whole && ids.length > 0 ? ["*", ...ids] : ids).join(","));
  }

  const groups = groupBy(codecs, (codec) => codec.runtime + (codec.transport ? " transport" : ""));
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 text-muted text-xs">Codecs</legend>
      <div className="divide-y rounded-lg border">
        {[...groups].map(([title, group]) => (
          <div key={title} className="grid items-start gap-3 p-3 sm:grid-cols-[7rem_1fr]">
            <Checkbox
              className="font-semibold"
              checked={group.some((codec) => chosen.includes(codec))}
              onChange={({ target }) => set(group, target.checked)}
            >
              {title}
            </Checkbox>
            <div className="grid grid-cols-[repeat(auto-fill,minmax(8.5rem,1fr))] gap-2">
              {group.map((codec) => (
                <Checkbox
                  key={codec.id}
                  aria-label={codec.id}
                  checked={chosen.includes(codec)}
                  onChange={({ target }) => set([codec], target.checked)}
                >
                  {codec.id.slice(codec.runtime.length + 1)}
                </Checkbox>
              ))}
            </div>
          </div>
        ))}
      </div>
    </fieldset>
  );
}
