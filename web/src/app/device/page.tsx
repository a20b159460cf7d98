import type { Metadata } from "next";
import { DevicePage } from "@/features/devices/device-page";
import { Frame } from "@/shell/frame";

export const metadata: Metadata = { title: "Measure this device", robots: { index: false } };

export default function Page() {
  return (
    <Frame>
      <DevicePage />
    </Frame>
  );
}
