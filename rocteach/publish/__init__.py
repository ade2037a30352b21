"""Running notebooks, and rendering their runs as HTML and PDF."""
