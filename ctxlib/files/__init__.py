"""Files as people save them: atomic writes, locks, decoding, front matter, masking, git."""
