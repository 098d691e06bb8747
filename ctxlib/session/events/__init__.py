"""One module for each hook event, each with a `handle(hook)`."""
