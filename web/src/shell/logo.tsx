import { formatShades } from "@/lib/formats";

export function Logo({ size = 22 }: { size?: number }) {
  return (
    <svg aria-hidden="true" width={size} height={size} viewBox="0 0 24 24">
      <rect y="2" width="10" height="5" rx="1.5" fill={formatShades("protobuf").dark} />
      <rect y="9.5" width="16" height="5" rx="1.5" fill={formatShades("msgpack").light} />
      <rect y="17" width="24" height="5" rx="1.5" fill={formatShades("flatbuffers").light} />
    </svg>
  );
}
