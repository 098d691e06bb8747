"""SessionStart, beside the parts: catches up with changes made outside Claude Code."""

import os
import sys

sys.path += sys.argv[1].split(os.pathsep)

from ctxlib.session import hook
from ctxlib.session.events import session_upkeep

hook.run("SessionStart", session_upkeep.handle)
