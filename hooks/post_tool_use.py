"""PostToolUse: flags stale indexes and golden sources, and warns that compaction is near."""

import os
import sys

sys.path += sys.argv[1].split(os.pathsep)

from ctxlib.session import hook
from ctxlib.session.events import post_tool_use

hook.run("PostToolUse", post_tool_use.handle)
