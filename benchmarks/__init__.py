"""Measurements of speed, memory and data quality."""
