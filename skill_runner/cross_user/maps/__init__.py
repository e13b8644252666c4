"""Three sources of map evidence, behind one interface."""
