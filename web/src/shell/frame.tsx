"use client";

import clsx from "clsx";
import { Contrast, Monitor, Moon, Sun } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { IconButton } from "@/ui/button";
import { Menu, MenuItem } from "@/ui/menu";
import { Logo } from "./logo";
import { setTheme } from "./theme";

const COLUMN = "mx-auto w-full max-w-[88rem] px-4 sm:px-6";

interface FrameProps {
  /** Without links, as on a shared page, nothing leads into the application. */
  links?: { href: string; label: string }[];
  account?: ReactNode;
  children: ReactNode;
}

export function Frame({ links, account, children }: FrameProps) {
  const pathname = usePathname();
  return (
    <>
      <a href="#main" className="sr-only bg-surface focus:not-sr-only focus:absolute focus:p-3">
        Skip to content
      </a>
      <header className="border-b bg-surface">
        <div className={clsx(COLUMN, "flex flex-wrap items-center gap-x-6")}>
          <span className="flex h-12 items-center gap-2 font-semibold text-[15px] tracking-tight">
            <Logo size={18} />
            Payloadbench
          </span>
          {links && (
            <nav
              aria-label="Main"
              className="flex flex-wrap max-md:order-last max-md:-mx-2 max-md:w-full max-md:pb-2 md:gap-1"
            >
              {links.map(({ href, label }) => (
                <Link
                  key={href}
                  href={href}
                  prefetch={false}
                  aria-current={pathname === href ? "page" : undefined}
                  className="whitespace-nowrap rounded-md px-2 py-1 md:px-2.5 font-medium text-muted text-sm hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink"
                >
                  {label}
                </Link>
              ))}
            </nav>
          )}
          <div className="ml-auto flex shrink-0 items-center gap-1">
            {account}
            <ThemeMenu />
          </div>
        </div>
      </header>
      <main id="main" className={clsx(COLUMN, "flex flex-col gap-4 pt-6 pb-20")}>
        {children}
      </main>
    </>
  );
}

function ThemeMenu() {
  return (
    <Menu trigger={<IconButton icon={Contrast} label="Theme" />}>
      <MenuItem icon={Sun} onSelect={() => setTheme("light")}>
        Light
      </MenuItem>
      <MenuItem icon={Moon} onSelect={() => setTheme("dark")}>
        Dark
      </MenuItem>
      <MenuItem icon={Monitor} onSelect={() => setTheme("system")}>
        As the system
      </MenuItem>
    </Menu>
  );
}
