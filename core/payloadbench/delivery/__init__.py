"""What a payload's messages take as they really travel: alone, in a stream or in batches."""
