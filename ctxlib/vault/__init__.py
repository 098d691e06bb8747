"""What a vault is: its config, its contexts, the formats of its items, and load lists."""
