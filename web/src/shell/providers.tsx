"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ApiError } from "@/api/problem";
import { UrlWatcher } from "@/lib/url-state";

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // A server on this computer answers even when the browser says it is offline.
      queries: {
        networkMode: "always",
        retry: (failures, error) => failures < 2 && !(error instanceof ApiError && error.refused),
      },
      mutations: { networkMode: "always" },
    },
  });
}

export function Providers({ children }: { children: ReactNode }) {
  const [client] = useState(createQueryClient);
  return (
    <QueryClientProvider client={client}>
      <UrlWatcher />
      {children}
    </QueryClientProvider>
  );
}
