"""What Archipel raises and warns. An exception of the user's own comes back as it was raised."""

import inspect
import warnings


class StudyError(ValueError):
    """Bad input: a study, an argument or a results folder that cannot work."""

    __module__ = "archipel"


class RunError(RuntimeError):
    """A run failed, or its results could not be written. Finished runs are kept."""

    __module__ = "archipel"


class StudyWarning(UserWarning):
    """Something is odd about a study or a comparison, though the work goes on."""

    __module__ = "archipel"


class FitnessTimeoutError(RunError):
    """A call of the fitness function passed the study's `timeout`."""


class FruitlessError(RunError):
    """The engine gave up, as every evaluation had failed."""


class LostWorkerError(RunError):
    """The process that was calling the fitness function died."""


class StoppedError(RunError):
    """No call can be made any more. That is no fault of a genome, so it is never a failure."""


def warn(message: str) -> None:
    """Warns at the user's line, however deep in the package this is called."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, StudyWarning, stacklevel=level)
