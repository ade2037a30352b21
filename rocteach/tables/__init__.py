"""A file becomes a table, and a table becomes cases: which column is what."""
