"""What devices are given to measure, and what they report. Nothing here needs the database."""
