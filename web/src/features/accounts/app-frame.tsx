"use client";

import type { ReactNode } from "react";
import { Frame } from "@/shell/frame";
import { AccountMenu } from "./account-menu";
import { useSession } from "./session";

const LINKS = [
  { href: "/", label: "New run" },
  { href: "/runs", label: "Runs" },
  { href: "/history", label: "History" },
  { href: "/projects", label: "Projects" },
  { href: "/workers", label: "Workers" },
];
const ADMIN_LINKS = [...LINKS, { href: "/people", label: "People" }];

/** The frame of the application's own pages, with what the visitor may use. */
export function AppFrame({ children }: { children: ReactNode }) {
  const user = useSession().data?.user;
  return (
    <Frame links={user?.admin ? ADMIN_LINKS : LINKS} account={user && <AccountMenu user={user} />}>
      {children}
    </Frame>
  );
}
