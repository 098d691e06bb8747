"""`ctx view`: a context as one HTML page. Python gathers the data, and `assets/` draws it."""
