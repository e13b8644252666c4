"""Differential privacy: a choice that has a guarantee, and an attack that measures one."""
