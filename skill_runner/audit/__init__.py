"""Finds what a Skill gives away, before it is shared.

The `redact` defense is built from this package, so only the modules in `judged` may use a judge.
"""
