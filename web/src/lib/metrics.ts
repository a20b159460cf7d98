import compressors from "@/api/compressors.json";

interface Metric {
  label: string;
  meaning: string;
}

export const COMPRESSIONS = Object.keys(compressors) as (keyof typeof compressors)[];
export const COMPRESSIONS_AND_NONE = ["none", ...COMPRESSIONS] as const;
export const ROUND_TRIP = "round_trip";

const METRICS = new Map<string, Metric>([
  [
    "decode_read_some",
    { label: "Read chosen fields", meaning: "From bytes to only the chosen fields read" },
  ],
  ["decode_read", { label: "Decode and read", meaning: "From bytes to every value read" }],
  ["decode", { label: "Decode only", meaning: "From bytes to what the parse call returns" }],
  ["build_encode", { label: "Build and encode", meaning: "From plain values to bytes" }],
  ["encode", { label: "Encode only", meaning: "From ready library objects to bytes" }],
  ["first_decode", { label: "First decode", meaning: "The first read in a fresh process" }],
  ...COMPRESSIONS.flatMap((name): [string, Metric][] => [
    [`compress_${name}`, { label: `Compress, ${name}`, meaning: `Compressing with ${name}` }],
    [`decompress_${name}`, { label: `Decompress, ${name}`, meaning: `Decompressing ${name}` }],
  ]),
  [
    "request_to_model",
    { label: "Request to model", meaning: "From sending the request to every value read" },
  ],
  [
    "request_to_model_gzip",
    { label: "Request to model, gzip", meaning: "From a gzipped request to every value read" },
  ],
  [
    ROUND_TRIP,
    { label: "Round trip", meaning: "From a request over loopback to every value read" },
  ],
  ["memory_retained", { label: "Memory retained", meaning: "Held after decoding" }],
  ["memory_allocated", { label: "Memory allocated", meaning: "Allocated to decode and read" }],
  ["memory_peak", { label: "Peak memory", meaning: "The most in use while decoding" }],
  ["memory_decompress", { label: "Memory to decompress", meaning: "Allocated to decompress" }],
]);

export const METRIC_IDS = [...METRICS.keys()];

export function metricLabel(metric: string): string {
  return METRICS.get(metric)?.label ?? metric;
}

export function metricMeaning(metric: string): string {
  return METRICS.get(metric)?.meaning ?? metric;
}

export function isCompressionMetric(metric: string): boolean {
  return metric.includes("compress");
}

/** Whether a metric is a format's own codec's, and not a compressor's or a transport's. */
export function isCodecMetric(metric: string): boolean {
  return !isCompressionMetric(metric) && metric !== ROUND_TRIP;
}

/** The distinct metrics among `rows`, headline first. */
export function metricsOf(rows: readonly { metric: string }[]): string[] {
  const present = new Set(rows.map((row) => row.metric));
  return [...new Set([...METRICS.keys(), ...present])].filter((metric) => present.has(metric));
}
