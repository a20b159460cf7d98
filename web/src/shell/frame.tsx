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
        <div className={clsx(COLUMN, "flex min-h-12 items-center gap-3 sm:gap-6")}>
          <span className="flex items-center gap-2 font-semibold text-[15px] tracking-tight">
            <Logo size={18} />
            <span className={clsx(links && "max-sm:sr-only")}>Payloadbench</span>
          </span>
          {links && (
            <nav aria-label="Main" className="flex min-w-0 gap-1 overflow-x-auto p-1">
              {links.map(({ href, label }) => (
                <Link
                  key={href}
                  href={href}
                  aria-current={pathname === href ? "page" : undefined}
                  className="whitespace-nowrap rounded-md px-2.5 py-1 font-medium text-muted text-sm hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink"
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
