"""The Python API. `skill_runner` exports its names, and the command line is a layer over it."""
