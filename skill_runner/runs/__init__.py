"""Run folders and their results, whatever their track."""
