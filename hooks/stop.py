"""Stop: brings the session log and flagged indexes up to date, and reports new tasks."""

import os
import sys

sys.path += sys.argv[1].split(os.pathsep)

from ctxlib.session import hook
from ctxlib.session.events import stop

hook.run("Stop", stop.handle)
