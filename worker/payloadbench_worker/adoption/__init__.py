"""What it costs to adopt a codec, and the code that its generator writes for a schema."""
