import { readFile } from "node:fs/promises";
import { ImageResponse } from "next/og";
import { formatShades } from "@/lib/formats";
import { Logo } from "@/shell/logo";
import { PREVIEW_SIZE, type Preview } from "./preview";

const MOST_BARS = 9;
// For any other letter, the renderer would send the text to a font service.
const NOT_IN_FONT =
  /[^\u0020-\u007e\u00a0-\u00ff\u2013\u2014\u2018\u2019\u201c\u201d\u2026\u2212]+/g;

function printable(text: string, length: number): string {
  const known = text.replaceAll("≈", "~").replace(NOT_IN_FONT, "…");
  return known.length > length ? `${known.slice(0, length - 1)}…` : known;
}

export async function previewImage({ title, headline, caption, bars }: Preview): Promise<Response> {
  const [regular, semibold] = await Promise.all([
    readFile(new URL("@fontsource/inter/files/inter-latin-400-normal.woff", import.meta.url)),
    readFile(new URL("@fontsource/inter/files/inter-latin-600-normal.woff", import.meta.url)),
  ]);
  const shown = bars.toSorted((a, b) => a.value - b.value).slice(0, MOST_BARS);
  const longest = Math.max(1, ...shown.map((bar) => bar.value));

  return new ImageResponse(
    <div tw="flex h-full w-full bg-[#0e1013] p-14 text-[#eceef1]">
      <div tw="flex w-[570px] flex-col pr-12">
        <div tw="flex items-center font-semibold text-[28px]">
          <Logo size={30} />
          <span tw="ml-4">Payloadbench</span>
        </div>
        <div tw="mt-auto flex text-[#a0a7b3] text-[26px]" style={{ wordBreak: "break-word" }}>
          {printable(title, 64)}
        </div>
        <div
          tw="mt-3 mb-auto flex font-semibold text-[38px]"
          style={{ lineHeight: 1.2, wordBreak: "break-word" }}
        >
          {printable(headline, 190)}
        </div>
      </div>
      <div tw="flex flex-1 flex-col justify-center text-[21px]">
        <div tw="flex text-[#a0a7b3]">{shown.length > 0 && printable(caption, 50)}</div>
        {shown.map(({ format, label, value, text, fidelity }) => (
          <div key={label + format} tw="mt-3 flex flex-col">
            <div tw="flex justify-between">
              <span>{printable(label, 28) + (fidelity === "lossy" ? " (lossy)" : "")}</span>
              <span tw="font-semibold">{printable(text, 30)}</span>
            </div>
            <div
              tw="mt-1 flex h-3 rounded"
              style={{
                width: `${Math.max(1, (100 * value) / longest)}%`,
                background: formatShades(format).dark,
              }}
            />
          </div>
        ))}
      </div>
    </div>,
    {
      ...PREVIEW_SIZE,
      fonts: [
        { name: "Inter", data: regular, weight: 400 },
        { name: "Inter", data: semibold, weight: 600 },
      ],
      // A revoked link must not live on in a cache.
      headers: { "cache-control": "no-store" },
    },
  );
}
