"""The default judge's labelled claims, and the fitting of its probe."""
