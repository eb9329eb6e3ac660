"""One person sits for a gallery: their photos and video frames become crops that are fit to add."""

from dataclasses import dataclass

import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.errors import FacecoreError
from facecore.galleries.gallery import Gallery
from facecore.galleries.task import PERSON
from facecore.imaging import video
from facecore.imaging.crop import Face

FROM_A_BURST, MOST_FRAMES, MOST_PHOTOS = 8, 200, 40


@dataclass(frozen=True, eq=False)
class Shot:
    name: str
    crop: Pixels
    faces: int = 1  # how many its photo had


class Sitting:
    """Offer photos or frames, then `review` them. `kept` is what to add."""

    def __init__(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self.kept: list[Shot] = []
        self._photos: list[Shot] = []
        self._frames: list[Pixels] = []
        self._tracker = video.Tracker()

    def offer_photo(self, name: str, photo: Pixels, face: Face | None = None) -> None:
        """Take this face, or else the most prominent."""
        if len(self.kept) + len(self._photos) >= MOST_PHOTOS:
            raise FacecoreError(f"{MOST_PHOTOS} photos fit here at a time, and Import takes more")
        faces = [face] if face else self.gallery.locate(photo)
        if not faces:
            raise FacecoreError("no face was found")
        self._photos.append(Shot(name, self.gallery.framing.cut(photo, faces[0]), len(faces)))

    def offer_frame(self, frame: Pixels) -> Face | None:
        face = self._tracker.find(frame)
        if face and len(self._frames) < MOST_FRAMES:
            self._frames.append(self.gallery.framing.cut(frame, face))
        return face

    def drop_frames(self) -> None:
        self._frames = []

    def review(self) -> list[str]:
        """Keep what is sharp and new. Return a note on each photo that needs one."""
        photos, frames, notes = self._photos, self._frames, []
        self._photos, self._frames = [], []
        known = video.outlines(self.gallery.images)
        if frames:
            frames = [frames[at] for at in np.flatnonzero(video.sharp(frames))]
            room = min(FROM_A_BURST, MOST_PHOTOS - len(self.kept))
            chosen = [frames[at] for at in video.varied(frames, room)[:room]]
            new = [Shot("Camera", crop) for crop in chosen if not self._repeats(crop, known)]
            self.kept += new
            if not new:
                notes.append("These frames show nothing new. Turn your head a little more.")
        sharp = video.sharp([shot.crop for shot in photos])
        for shot, is_sharp in zip(photos, sharp, strict=True):
            problem = self._repeats(shot.crop, known) or ("" if is_sharp else "it is blurred")
            if problem:
                notes.append(f"{shot.name} is left out: {problem}.")
                continue
            self.kept.append(shot)
            if shot.faces > 1:
                notes.append(f"{shot.name} has {shot.faces} faces. The most prominent is taken.")
        return notes

    def _repeats(self, crop: Pixels, known: Floats) -> str:
        row = video.outlines([crop])[0]
        if len(self.gallery) and (alike := known @ row).max() > video.REPEATED:
            photo = self.gallery.photos[int(alike.argmax())]
            return f"it is in the gallery already, as {photo.labels.get(PERSON, photo.name)}"
        for shot in self.kept:
            if video.outlines([shot.crop])[0] @ row > video.REPEATED:
                return f"it repeats {shot.name}"
        return ""
