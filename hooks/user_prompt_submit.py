"""UserPromptSubmit: files keywords, and points to memories that match the prompt."""

import os
import sys

sys.path += sys.argv[1].split(os.pathsep)

from ctxlib.session import hook
from ctxlib.session.events import user_prompt_submit

hook.run("UserPromptSubmit", user_prompt_submit.handle)
