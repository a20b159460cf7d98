"""Results as files to keep or send. Whatever a user wrote stays text in each of them."""
