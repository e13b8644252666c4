"""The checks that need a model: the benchmark's own judge and agent."""
