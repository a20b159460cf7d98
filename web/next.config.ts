import path from "node:path";
import type { NextConfig } from "next";

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: path.join(import.meta.dirname, ".."),
  poweredByHeader: false,
  // Otherwise `next dev` writes an AGENTS.md among the sources.
  agentRules: false,
  experimental: { agentUpgrade: false },
  // Sends every browser a page's title with the page. Streamed, it leaves a moment without one.
  htmlLimitedBots: /./,
  images: { unoptimized: true },
  // Every installation builds the pages, so type checks are left to `./run lint`.
  typescript: { ignoreBuildErrors: true },
  async headers() {
    return [
      {
        source: "/:path((?!api/).*)",
        headers: [
          { key: "X-Content-Type-Options", value: "nosniff" },
          // The address of a share or device page is its secret.
          { key: "Referrer-Policy", value: "same-origin" },
          {
            key: "Content-Security-Policy",
            value: "frame-ancestors 'none'; object-src 'none'; base-uri 'none'",
          },
        ],
      },
    ];
  },
};

export default config;
