import Bowser from "bowser";
import { type Device, randomId } from "./push";

const STORED_ID = "payloadbench-device";
const STORED_NAME = "payloadbench-device-name";
const KINDS: Record<string, string> = { mobile: "Phone", tablet: "Tablet", desktop: "Computer" };

/** As much as a page may know. Browsers freeze the system's version, so that is left out. */
export function thisDevice(): Device {
  const { browser, os, platform } = Bowser.parse(navigator.userAgent);
  // Chrome on Android calls every model "K".
  const android = /Android [\d.]+; ([^;)]{2,}?)(?: Build\/[^)]*)?\)/.exec(navigator.userAgent)?.[1];
  const cores = navigator.hardwareConcurrency;
  const model = platform.model ?? android ?? KINDS[platform.type ?? ""] ?? "Device";
  const id = recall(STORED_ID) ?? randomId();
  keep(STORED_ID, id);
  return {
    model: recall(STORED_NAME) ?? model,
    os: os.name ?? "",
    runtime: [browser.name, browser.version?.split(".")[0]].filter(Boolean).join(" "),
    // A browser under automation may only be posing as this device.
    emulator: navigator.webdriver,
    // Measuring again then replaces this browser's figures, and never another's of the same model.
    id,
    details: { Clock: "wall clock", ...(cores && { Cores: `${cores}` }) },
  };
}

/** Under another name, the same browser would count as a second device. */
export function keepName(name: string): void {
  keep(STORED_NAME, name);
}

function recall(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function keep(key: string, value: string): void {
  try {
    localStorage.setItem(key, value);
  } catch {
    // Storage may be blocked, and then the device is known only until the page is closed.
  }
}
