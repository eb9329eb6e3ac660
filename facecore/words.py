"""Wording that depends on a number."""


def counted(count: int, noun: str) -> str:
    """Return "1 photo" or "1,200 photos"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: list[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
