"""Who made each published set, and on what terms it may be used."""

from typing import NamedTuple


class Credit(NamedTuple):
    title: str
    credit: str
    terms: str


ORL = Credit(
    "ORL",
    "The ORL Database of Faces, AT&T Laboratories Cambridge (Samaria and Harter, 1994).",
    "Free to use with credit to AT&T Laboratories Cambridge.",
)
YALE = Credit(
    "Yale",
    "The Yale Face Database (Belhumeur, Hespanha and Kriegman, 1997).",
    "For research use. It may not be redistributed inside another database.",
)
YALE_64 = Credit("Yale 64x64", f"{YALE.credit} Crops by Deng Cai.", YALE.terms)
YALE_B = Credit(
    "Extended Yale B",
    "Extended Yale B (Georghiades, Belhumeur and Kriegman, 2001; Lee, Ho and Kriegman, 2005).",
    "For research use.",
)
UMIST = Credit(
    "UMIST",
    "The UMIST Face Database (Graham and Allinson, 1998).",
    "The images may not be published.",
)
LONDON = Credit(
    "London",
    "Face Research Lab London Set (DeBruine and Jones, 2017), doi:10.6084/m9.figshare.5047666.v5.",
    "CC BY 4.0. The people gave signed consent and reported their own gender.",
)
AR = Credit(
    "AR", "The AR Face Database (Martinez and Benavente, 1998).", "It may not be redistributed."
)
AR_FEATURES = Credit(
    "AR features",
    f"{AR.credit} Features by Vu Huu Tiep.",
    "The features state no terms. The AR images may not be redistributed.",
)
