import type { ReactNode } from "react";
import { Frame } from "@/shell/frame";

const LINKS = [
  { href: "/", label: "New run" },
  { href: "/runs", label: "Runs" },
];

export default function AppLayout({ children }: { children: ReactNode }) {
  return <Frame links={LINKS}>{children}</Frame>;
}
