"""LAST_CHECKPOINT.md, which carries one conversation across compaction.

`extraction` turns the dialogue into lines, `digest` keeps them from one compaction to the next,
`ranking` chooses those that fit and `rendering` lays them out. `last` and `handover` lead in.
"""
