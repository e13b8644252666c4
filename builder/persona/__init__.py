"""The persona dataset: authored source material, and the code that composes it."""
