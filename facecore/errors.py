"""Errors whose message is written for the person who caused them."""


class FacecoreError(ValueError):
    """Input that cannot be used. The message names the cause and what to do."""


class DeclinedError(FacecoreError):
    """A method that cannot work on this data, such as LDA with one photo a person."""


class NoRoomError(DeclinedError):
    """Work for which the app lacks the memory, though it may have it later."""
