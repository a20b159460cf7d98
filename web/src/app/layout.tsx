import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./globals.css";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Providers } from "@/shell/providers";
import { RESTORE_THEME } from "@/shell/theme";

export const metadata: Metadata = {
  title: { default: "Payloadbench", template: "%s · Payloadbench" },
  description: "Size, time and memory of every wire format, measured on your own data.",
};

// Every page depends on who asks and on the address's query.
export const dynamic = "force-dynamic";

export default function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script>{RESTORE_THEME}</script>
      </head>
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
