"""Installing ctx into a project, and taking it out."""
