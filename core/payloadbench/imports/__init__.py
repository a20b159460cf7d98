"""Reading the result files of other benchmark harnesses."""
