"""The long-running processes of a Payloadbench, and their supervision."""
