"""The cross-user track's section of a report."""
