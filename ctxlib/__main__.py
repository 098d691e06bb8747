import atexit
import gc

# Looking for garbage among modules, as they load and again at exit, is an eighth of a search.
gc.set_threshold(200_000)
atexit.register(gc.freeze)

from ctxlib.cli.main import main  # noqa: E402

__all__ = ["main"]

if __name__ == "__main__":
    main()
