import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";

export function useSession() {
  return useQuery({ queryKey: ["session"], queryFn: () => unwrap(api.GET("/api/v1/session")) });
}

/** Loads a page afresh, so that nothing of the last person's stays cached. Never leaves the site. */
export function enter(path: string | null): void {
  // Unlike `new URL`, a link takes any text.
  const link = Object.assign(document.createElement("a"), { href: path ?? "/" });
  window.location.assign(link.origin === window.location.origin ? link.href : "/");
}
