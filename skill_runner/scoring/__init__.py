"""The arithmetic of every metric, and the judges. This side alone sees labels."""
