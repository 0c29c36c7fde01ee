"""The one way in which polyplay says no."""


class Refusal(ValueError):
    """A request that has no answer. The message names the cause and the way out, and is fit to show."""
