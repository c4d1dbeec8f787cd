"""The `archipel` command."""

import signal
import sys

from archipel import _engine


def main() -> int:
    # The engine handles Ctrl-C itself, and Python must not raise it a second time.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Slurm jobs start the command again, by these words.
    launcher = [sys.executable, "-P", "-m", "archipel"]
    return _engine.main(launcher, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
