"""Makes the data in splits/. Not installed."""
