"""The equations, the sweep, Az, intervals and comparisons: arrays in, numbers out."""
