"""PostToolUse: the load list of a skill that the model invoked, or the context that it opened."""

import os
import sys

sys.path += sys.argv[1].split(os.pathsep)

from ctxlib.session import parts
from ctxlib.session.events import post_tool_load

parts.run("PostToolUse", post_tool_load.handle)
