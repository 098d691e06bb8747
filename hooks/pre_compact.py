"""PreCompact: writes LAST_CHECKPOINT.md, and tells the summariser what to keep."""

import os
import sys

sys.path += sys.argv[1].split(os.pathsep)

from ctxlib.session import hook
from ctxlib.session.events import pre_compact

hook.run("PreCompact", pre_compact.handle)
