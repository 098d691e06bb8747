"""SessionStart: the brief, `self/` and the core; after compaction, the checkpoint too."""

import os
import sys

sys.path += sys.argv[1].split(os.pathsep)

from ctxlib.session import parts
from ctxlib.session.events import session_start

parts.run("SessionStart", session_start.handle)
