import Bowser from "bowser";
import { type Device, randomId } from "./push";

const STORED_ID = "payloadbench-device";
const KINDS: Record<string, string> = { mobile: "Phone", tablet: "Tablet", desktop: "Computer" };

/** As much as a page may know. Browsers freeze the system's version, so that is left out. */
export function thisDevice(): Device {
  const { browser, os, platform } = Bowser.parse(navigator.userAgent);
  // Chrome on Android calls every model "K".
  const android = /Android [\d.]+; ([^;)]{2,}?)(?: Build\/[^)]*)?\)/.exec(navigator.userAgent)?.[1];
  const cores = navigator.hardwareConcurrency;
  return {
    model: platform.model ?? android ?? KINDS[platform.type ?? ""] ?? "Device",
    os: os.name ?? "",
    runtime: [browser.name, browser.version?.split(".")[0]].filter(Boolean).join(" "),
    // A browser under automation may only be posing as this device.
    emulator: navigator.webdriver,
    id: storedId(),
    details: { Clock: "wall clock", ...(cores && { Cores: `${cores}` }) },
  };
}

/** Measuring again then replaces this browser's figures, and never another's of the same model. */
function storedId(): string {
  try {
    const id = localStorage.getItem(STORED_ID) ?? randomId();
    localStorage.setItem(STORED_ID, id);
    return id;
  } catch {
    return randomId();
  }
}
