"""The persona track's section of a report."""
