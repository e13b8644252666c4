"""The cross-user track: does one person's preference steer the decisions of another?"""
