"""One model for a whole room, fitted behind the scenes while the one before it still answers."""

import threading
import time
from collections.abc import Callable
from weakref import WeakKeyDictionary

from facecore.galleries.gallery import Gallery
from facecore.lesson import Lesson
from facecore.rooms.room import Edition
from facecore.work import GLANCE, Job

# After a fit it rests this many times as long, which leaves the cores to visitors' clicks.
REST, LONGEST_REST = 2.0, 10.0


class Refitter:
    """`served` is the newest edition that is fitted. `prepare` fits what pages will ask for."""

    def __init__(self, prepare: Callable[[Lesson], None]) -> None:
        self.served = self._newest = Edition()
        self._prepare, self._lock = prepare, threading.Lock()
        self._waiting = self._working = False
        self._lessons: WeakKeyDictionary[Gallery, Lesson] = WeakKeyDictionary()

    def follow(self, edition: Edition) -> None:
        """Photos that were taken out are never served again, even if clicks must wait for that."""
        with self._lock:
            if edition.removals > self._newest.removals:
                self.served = edition
                self._lessons.clear()
            self._newest, self._waiting = edition, True
            if not self._working:
                self._working = True
                threading.Thread(target=self._work, daemon=True, name="refit").start()

    def lesson(self, gallery: Gallery) -> Lesson:
        """The one lesson of an edition's gallery."""
        with self._lock:
            if gallery not in self._lessons:
                self._lessons[gallery] = Lesson(gallery.task())
            return self._lessons[gallery]

    def _work(self) -> None:
        while edition := self._next():
            started = time.monotonic()
            if self._fit(edition):
                self._serve(edition)
                time.sleep(min(REST * (time.monotonic() - started), LONGEST_REST))

    def _fit(self, edition: Edition) -> bool:
        """Return False, and leave the job to end, if photos are taken out meanwhile."""
        job = Job(lambda: self._prepare(self.lesson(edition.gallery)), "Learning the class")
        job.start()
        while not job.wait(GLANCE):
            if edition.removals < self._newest.removals:
                return False
        # An error, such as too few photos, is one that the pages will meet too, and report.
        return True

    def _next(self) -> Edition | None:
        """Editions that came and went during a fit are skipped."""
        with self._lock:
            self._working, self._waiting = self._waiting, False
            return self._newest if self._working else None

    def _serve(self, edition: Edition) -> None:
        with self._lock:
            kept = {self.served.gallery}  # a page that is half drawn may still be using it
            if edition.removals == self._newest.removals:
                self.served = edition
            for gallery in set(self._lessons) - kept - {self.served.gallery}:
                del self._lessons[gallery]
