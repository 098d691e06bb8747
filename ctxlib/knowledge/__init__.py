"""What is written to a vault: entries, sources, notes, maps, cards, mail, tasks; and evidence."""
