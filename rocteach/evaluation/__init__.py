"""Cases become results, and results become JSON and findings in sentences."""
