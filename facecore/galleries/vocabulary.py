"""The words with which people name folders, files and columns, by what they say of a photo."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from facecore.galleries.task import TEST, TRAIN, VALIDATION


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Say nothing of whom a photo shows.
FILLERS = _words("""
    img imgs image images photo photos foto fotos pic pics picture pictures face faces bild bilder
    dsc dscn dscf dcim pxl pict mvimg imag win wa whatsapp screenshot capture captured captures
    snapshot snap selfie selfies webcam camera roll scan scans portrait portraits headshot
    headshots file files folder data dataset datasets database db set archive raw original
    originals crop crops cropped aligned resized processed gray grey grayscale rgb sample samples
    example examples doc docs asset assets static output outputs result results input src misc
    tmp temp download downloads upload uploads export desktop documents untitled unnamed new my
    all final main master copy of the at jpg jpeg png pgm bmp people persons subjects students
    teachers staff friends family classes known unlabelled unlabeled unsorted mixed flat album
    gallery collection thumbs thumbnails labels train training test testing
""")
# Followed by a number, these count something other than people.
OCCASIONS = _words("""
    session sess day week batch part fold cam pose frame shot take trial round run clip video
    subset series view angle light illum version v group team section year disk cd dvd
""")
PEOPLE = _words("""
    person persons people name names identity identities subject subjects subj individual user
    student pupil participant actor celebrity speaker employee member who fullname username
    nom nombre nome naam persona personne pessoa имя 姓名 名前 이름
""")
NUMBERING = _words("id ids no nr num number code full s of the")
PERSON_PREFIXES = PEOPLE | _words("s p n u id sub")
CLASSES = _words("label labels class classes category target targets y gnd tag truth")
FILES = _words("file files filename path filepath image images img photo picture url")
# What a photo shows besides its person. Words in capitals are codes, and match only in capitals.
ATTRIBUTES = {
    "expression": _words("""
        happy happiness sad sadness angry anger fear fearful afraid disgust disgusted surprise
        surprised neutral normal contempt contemptuous smile smiling smiles nonsmile frown sleepy
        wink laugh laughing serious calm AN DI FE HA NE SA SU
    """),
    "gender": _words("male female males females man woman men women boy girl boys girls"),
    "pose": _words("left right front frontal straight up down profile side centre center"),
    "occlusion": _words("glasses noglasses sunglasses scarf mask masked nomask unmasked"),
    "lighting": _words("indoor indoors outdoor outdoors dark bright dim daylight night shadow"),
}
NEGATIONS = _words("no non not with without")
_PARTS = {
    TRAIN: re.compile(r"train(ing)?(set|data|db|images|faces)?|gallery|enroll?(ment)?"),
    VALIDATION: re.compile(r"(val|valid|validation|dev)(set|data|db|images|faces)?"),
    TEST: re.compile(r"test(s|ing)?(set|data|db|images|faces)?|probes?|query|eval|holdout"),
}


@lru_cache(4096)
def words_of(text: str) -> tuple[str, ...]:
    """Split "PublicTest_set 2" into public, test and set."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return tuple(re.findall(r"[^\W\d_]+", spaced.casefold()))


def part_of(text: str) -> str:
    """Return the part of a split that a name such as "train_set" stands for, or nothing."""
    words = words_of(text)
    if words == ("public", "test"):  # FER-2013's name for its validation part
        return VALIDATION
    parts = [part for part, known in _PARTS.items() if any(map(known.fullmatch, words))]
    return parts[0] if len(parts) == 1 else ""


def is_split(parts: Iterable[str]) -> bool:
    """Whether there is something to train on and something held out."""
    present = set(parts) - {""}
    return TRAIN in present and len(present) > 1


def is_filler(text: str) -> bool:
    """Whether a name such as "cropped_faces" is made of words that name nobody."""
    words = words_of(text)
    return bool(words) and FILLERS.issuperset(words)


def says(word: str, attribute: str) -> bool:
    return word in ATTRIBUTES[attribute] or word.casefold() in ATTRIBUTES[attribute]


def attribute_of(values: Iterable[str]) -> str:
    """Return "expression" for happy, sad and bored: the attribute that most values describe."""
    distinct = set(values) - {""}
    for attribute, known in ATTRIBUTES.items():
        described = 0
        for value in distinct:
            words = set(words_of(value)) - NEGATIONS - FILLERS
            described += value in known or (bool(words) and words <= known)
            described += attribute != "pose" and len(words) == 2 and _posed(words, known)
        if described > len(distinct) / 2:
            return attribute
    return ""


def _posed(words: set[str], known: frozenset[str]) -> bool:
    """Such as "smiling_front"."""
    return bool(words & known and words & ATTRIBUTES["pose"])
