"""Run folders, their results and their reports."""
