"""The agent. It gets a Skill, turns and a map, and can import no label or answer."""
