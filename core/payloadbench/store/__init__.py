"""Everything that is kept, in Postgres. Functions take a session; the caller commits."""
