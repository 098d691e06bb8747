"""Sources: an untouched original, and a transcription that can be searched and quoted."""

from ctxlib.knowledge.sources.intake import Added, add, add_all, count, files_in
from ctxlib.knowledge.sources.transcription import transcribe

__all__ = ["Added", "add", "add_all", "count", "files_in", "transcribe"]
