"""What knows Claude Code: hooks, session state, the brief, keywords, the transcript."""
