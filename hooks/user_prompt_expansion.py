"""UserPromptExpansion: the load list of a skill that the user typed."""

import os
import sys

sys.path += sys.argv[1].split(os.pathsep)

from ctxlib.session import parts
from ctxlib.session.events import user_prompt_expansion

parts.run("UserPromptExpansion", user_prompt_expansion.handle)
