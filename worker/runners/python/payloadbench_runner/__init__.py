"""The Python runner. It serves `protos/runner.proto` with the standard library alone."""
