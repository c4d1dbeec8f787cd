"""What Archipel raises and warns. An exception of the user's own comes back as it was raised."""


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
