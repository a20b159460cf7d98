import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { Checkbox } from "@/ui/field";
import { ErrorNotice, Notice } from "@/ui/states";

interface CodecPickerProps {
  /** Comma-separated ids or globs. Empty is all. */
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

  const all = codecs.map(({ id }) => id);
  const chosen = all.filter((id) => !value || value.split(",").some((glob) => matches(id, glob)));
  function set(ids: string[], checked: boolean) {
    const next = all.filter((id) => (ids.includes(id) ? checked : chosen.includes(id)));
    // An empty choice would mean all, so the last codec stays.
    if (next.length > 0) onChange(next.length === all.length ? "" : next.join(","));
  }

  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 text-muted text-xs">Codecs</legend>
      <div className="divide-y rounded-lg border">
        {[...Map.groupBy(codecs, (codec) => codec.runtime)].map(([runtime, group]) => {
          const ids = group.map(({ id }) => id);
          return (
            <div key={runtime} className="grid items-start gap-3 p-3 sm:grid-cols-[7rem_1fr]">
              <Checkbox
                className="font-semibold"
                checked={ids.some((id) => chosen.includes(id))}
                onChange={({ target }) => set(ids, target.checked)}
              >
                {runtime}
              </Checkbox>
              <div className="grid grid-cols-[repeat(auto-fill,minmax(8.5rem,1fr))] gap-2">
                {ids.map((id) => (
                  <Checkbox
                    key={id}
                    aria-label={id}
                    checked={chosen.includes(id)}
                    onChange={({ target }) => set([id], target.checked)}
                  >
                    {id.slice(runtime.length + 1)}
                  </Checkbox>
                ))}
              </div>
            </div>
          );
        })}
      </div>
    </fieldset>
  );
}
