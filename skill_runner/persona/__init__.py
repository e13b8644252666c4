"""The persona track: one person's chats are distilled into a Skill."""
