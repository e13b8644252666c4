"""Turns finished runs into one HTML page, a CSV file and Markdown tables."""
