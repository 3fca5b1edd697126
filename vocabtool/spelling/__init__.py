"""How words get misspelled, and which entry is nearest to one."""
