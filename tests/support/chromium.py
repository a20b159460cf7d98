"""Finding a Chromium for the browser tests, and obtaining one where there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import debian

# It has no windows, tabs or menus to draw, and opens a page for a third of the work.
_SHELL = "chromium-headless-shell"
_NAMES = (_SHELL, "chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# A page lives for seconds, too short for either to repay its start.
_LEAN = ["--disable-gpu", "--js-flags=--no-maglev --no-turbofan"]


def launch(playwright, *flags, lean=False):
    arguments = [*_QUIET, *(_LEAN if lean else ()), *flags]
    return playwright.chromium.launch(executable_path=_obtain(playwright), args=arguments)


def _obtain(playwright):
    if not (shutil.which(_SHELL) or os.environ.get("PAYLOADBENCH_CHROMIUM")):
        debian.install(_SHELL, "fonts-dejavu-core")
    if not _find(playwright):
        subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])
    path = _find(playwright)
    assert path, "Install Chromium, or name a copy of it or of Chrome in PAYLOADBENCH_CHROMIUM."
    return path


def _find(playwright):
    if chosen := os.environ.get("PAYLOADBENCH_CHROMIUM"):
        return chosen
    for path in filter(None, map(shutil.which, _NAMES)):
        # Ubuntu's package is only a script that asks for a snap.
        if subprocess.run([path, "--version"], capture_output=True).returncode == 0:
            return path
    downloaded = playwright.chromium.executable_path
    return downloaded if Path(downloaded).exists() else None
