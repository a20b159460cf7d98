import type { Source } from "@/api/source";
import type { Analysis, Measurement, Ratio, Run, Size } from "@/api/types";
import { formatsOf } from "@/lib/formats";
import { isCodecMetric, isCompressionMetric, metricsOf } from "@/lib/metrics";
import { oneOf } from "@/lib/one-of";
import type { Choices } from "./choices";

/** A run's results, narrowed by the reader's choices. Each section of the page draws from it. */
export type View = ReturnType<typeof viewOf>;
export type Results = Omit<Run, "progress" | "version">;

export function isActive(run: Pick<Run, "status">): boolean {
  return run.status === "queued" || run.status === "running";
}

export function viewOf(source: Source, run: Results, choices: Choices, analysis?: Analysis) {
  // Following the analysis, not the address, keeps figures and their ratios in step.
  const selection = analysis?.selection.payload ? analysis.selection : undefined;
  const { payload, items } = selection ?? run.sizes[0] ?? { payload: null, items: null };
  const atPoint = (row: Size | Measurement) => row.payload === payload && row.items === items;

  const allFormats = formatsOf([...run.sizes, ...run.measurements]);
  const chosen = allFormats.filter((format) => choices.formats?.includes(format));
  const formats = chosen.length > 0 ? chosen : allFormats;
  const shown = (row: { format: string }) => formats.includes(row.format);

  const codecRows = run.measurements.filter((row) => isCodecMetric(row.metric));
  const timeMetrics = metricsOf(codecRows.filter((row) => row.unit === "ns"));
  const memoryMetrics = metricsOf(codecRows.filter((row) => row.unit === "bytes"));

  const only = run.environments.find(({ id }) => id === choices.runtime);
  const baselineFormat = selection?.baseline_format ?? "json";
  const ratios = new Map(analysis?.ratios.map((ratio) => [ratioKey(ratio), ratio]));
  const here = run.measurements.filter(atPoint);
  const baselines = here.filter((row) => ratios.get(ratioKey(row))?.standing === "baseline");

  const traffic = analysis?.end_to_end.traffic ?? [];
  const lossyFormats = new Set(run.sizes.filter(isChanged).map((row) => row.format));
  const lossyCodecs = new Set(run.measurements.filter(isChanged).map(codecKey));

  /** The API's ratio pairs up rounds. `relative` divides the figures shown, as a reader would. */
  function ratioOf(row: Measurement) {
    const ratio = ratios.get(ratioKey(row));
    // A compressor's baseline is itself, on the baseline's format.
    const base = baselines.find(
      (each) =>
        each.environment === row.environment &&
        each.metric === row.metric &&
        (each.codec === row.codec || !isCompressionMetric(row.metric)),
    );
    return ratio && { ...ratio, relative: base?.value ? row.value / base.value : ratio.ratio };
  }

  return {
    source,
    run,
    choices,
    analysis,
    payload,
    items,
    allFormats,
    formats,
    shown,
    timeMetrics,
    memoryMetrics,
    timeMetric: oneOf(choices.time, timeMetrics) ?? timeMetrics[0] ?? "decode_read",
    memoryMetric:
      oneOf(choices.memory, memoryMetrics) ??
      oneOf(selection?.memory_metric, memoryMetrics) ??
      memoryMetrics[0] ??
      "memory_retained",
    environments: only ? [only] : run.environments,
    /** The one that the verdict, the end-to-end view and the scatter rest on. */
    environment: run.environments.find(({ id }) => id === selection?.environment),
    sizes: run.sizes.filter((row) => atPoint(row) && shown(row)),
    measurements: here.filter(shown),
    baselineFormat,
    baselineSize: run.sizes.find((row) => atPoint(row) && row.format === baselineFormat),
    ratioOf,
    /** How the messages of the size charts are sent. */
    delivery: selection?.delivery ?? "single",
    batch: selection?.batch ?? null,
    compression: selection?.compression ?? choices.compression ?? "none",
    /** Those that the delivery has. */
    compressions: [...new Set(["none" as const, ...traffic.map((row) => row.compression)])],
    /** Anywhere in the run: one sample that survives does not clear a format or a codec. */
    isLossy: (row: { format: string; codec?: string }) =>
      lossyFormats.has(row.format) || lossyCodecs.has(codecKey(row)),
  };
}

export function isChanged(row: Size | Measurement): boolean {
  return row.fidelity === "lossy";
}

function codecKey(row: { format: string; codec?: string }): string {
  return `${row.codec}\n${row.format}`;
}

function ratioKey(row: Ratio | Measurement): string {
  return `${row.environment}\n${row.codec}\n${row.format}\n${row.metric}`;
}

export function sizeWith(size: Size, compression: string): number | undefined {
  return compression === "none" ? size.bytes : size.compressed[compression];
}
