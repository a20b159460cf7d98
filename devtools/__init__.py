"""What `./run` does besides calling the CLI. None of it is in the wheel."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
