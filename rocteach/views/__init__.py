"""Results become figures, tables and the threshold explorer. Nothing here computes a statistic."""
