"""Who may see and do what in a class room, its limits and idle time, and its one model."""

import gc
import io
import queue
import tempfile
import threading
import weakref
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.decomposition import PCA

from facecore.errors import FacecoreError
from facecore.figures.portrait import Portrait, typical
from facecore.galleries import storage
from facecore.rooms import building as buildings
from facecore.rooms import refitting
from facecore.rooms import room as rooms
from facecore.rooms.building import Building
from facecore.rooms.refitting import Refitter
from facecore.rooms.room import IDLE_HOURS, MOST_EACH, Room
from facecore.training.verdict import recognise

LECTURER, ADA, BO = "the lecturer's secret", "Ada's secret", "Bo's secret"


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def building(clock):
    return Building(lambda lesson: None, clock)


@pytest.fixture
def room(building, orl):
    room = building.open(LECTURER)
    building.enter(ADA, room.code).share(ADA, "Ada", orl.images[:3])
    building.enter(BO, room.code).share(BO, "Bo", orl.images[10:12])
    return room


def people(room):
    return {name: len(at) for name, at in room.edition.gallery.classes("person").items()}


def test_a_room_is_a_gallery_of_what_was_shared(room, orl):
    assert people(room) == {"Ada": 3, "Bo": 2}
    assert np.array_equal(room.edition.gallery.images, orl.images[[0, 1, 2, 10, 11]])


def test_only_the_code_lets_a_visitor_in(building, room, orl):
    for wrong in ("", room.code[:-1], room.code + "a", LECTURER, "é" * 16):
        with pytest.raises(FacecoreError, match="No room is open"):
            building.enter("outsider", wrong)
    assert building.rooms_of("outsider") == building.rooms_of("") == []
    with pytest.raises(FacecoreError, match="link first"):
        room.share("outsider", "Eve", orl.images[20:21])
    assert building.enter("guest", f" {room.code.upper().replace('-', ' ')}") is room
    assert building.rooms_of("guest") == [room]
    assert people(room) == {"Ada": 3, "Bo": 2}


def test_codes_are_long_and_differ():
    codes = {buildings.new_code().replace("-", "") for _ in range(1000)}
    assert len(codes) == 1000
    assert min(map(len, codes)) * np.log2(len(set("".join(codes)))) > 79


def test_one_name_typed_by_two_students_is_two_people(room, orl):
    room.admit("another")
    assert room.share("another", " ada ", orl.images[20:22]).name == "ada (2)"
    room.share("another", "Ada", orl.images[22:23])
    room.share(ADA, "ADA", orl.images[2:4])  # one of these is there already
    assert people(room) == {"Ada": 4, "ada (2)": 3, "Bo": 2}
    room.take_out("another", room.members_of("another")[0].number)
    assert people(room) == {"Ada": 4, "Bo": 2}


def test_a_phone_that_is_passed_along_holds_two_people(room, orl):
    room.share(ADA, "Cy", orl.images[20:22])
    assert [member.name for member in room.members_of(ADA)] == ["Ada", "Cy"]


@pytest.mark.parametrize("who", [ADA, "outsider", ""])
def test_only_the_lecturer_runs_the_room(room, who):
    for attempt in (
        lambda: room.take_out(who, room.members_of(BO)[0].number),
        lambda: room.set_locked(who, True),
        lambda: room.download(who),
        lambda: room.confirm_saved(who),
        lambda: room.close(who),
    ):
        with pytest.raises(FacecoreError, match="Only the lecturer"):
            attempt()
    assert (people(room), room.locked, room.closed) == ({"Ada": 3, "Bo": 2}, False, False)


def test_a_lock_stops_arrivals_and_photos_but_not_leaving(building, room, orl):
    room.take_out(LECTURER, room.members_of(BO)[0].number)
    room.set_locked(LECTURER, True)
    for shut_out in ("latecomer", BO):
        with pytest.raises(FacecoreError, match="locked"):
            building.enter(shut_out, room.code)
        assert building.rooms_of(shut_out) == []
    with pytest.raises(FacecoreError, match="locked"):
        building.enter(ADA, room.code).share(ADA, "Ada", orl.images[5:6])
    room.take_out(ADA, room.members_of(ADA)[0].number)
    assert people(room) == {}
    room.set_locked(LECTURER, False)
    building.enter(BO, room.code).share(BO, "Bo", orl.images[12:13])
    assert not room.was_removed(BO)


def test_a_second_press_on_remove_takes_nobody_else(room, orl):
    number = room.members_of(BO)[0].number
    room.take_out(LECTURER, number)
    room.share(ADA, "Bo", orl.images[20:21])
    room.take_out(LECTURER, number)
    assert people(room) == {"Ada": 3, "Bo": 1}


def test_the_file_holds_the_gallery_and_no_secret_and_counts_once_confirmed(room, orl):
    file = room.download(LECTURER)
    assert storage.from_bytes(file).digest == room.edition.gallery.digest
    manifest = zipfile.ZipFile(io.BytesIO(file)).read(storage.MANIFEST).decode()
    assert "secret" not in manifest
    assert room.code not in manifest
    assert room.saved is None
    downloaded = room.edition.version
    room.share(BO, "Bo", orl.images[12:13])
    room.confirm_saved(LECTURER)
    assert room.saved == downloaded != room.edition.version


def test_closing_wipes_the_room(building, room, orl):
    refitter = building.refitter(room)
    room.close(LECTURER)
    assert len(room.edition.gallery) == len(refitter.served.gallery) == 0
    assert building.rooms_of(ADA) == building.rooms_of(LECTURER) == []
    with pytest.raises(FacecoreError, match="No room is open"):
        building.enter(ADA, room.code)
    with pytest.raises(FacecoreError, match="has closed"):
        room.share(ADA, "Ada", orl.images[:1])
    assert building.open(LECTURER).code != room.code


def test_a_room_ends_after_its_idle_time_and_use_puts_that_off(building, room, clock):
    clock.now += 3600 * IDLE_HOURS - 1
    building.enter(ADA, room.code)
    clock.now += 3600 * IDLE_HOURS - 1
    assert building.open(LECTURER) is room
    clock.now += 1
    assert building.rooms_of(LECTURER) == []
    assert people(room) == {}


def test_an_idle_room_is_wiped_though_nobody_comes(clock, monkeypatch):
    monkeypatch.setattr(buildings, "SWEEP_SECONDS", 0.01)
    room, wiped = Building(lambda lesson: None, clock).open(LECTURER), threading.Event()
    monkeypatch.setattr(room, "_on_change", lambda edition: wiped.set())
    clock.now = room.ends_at
    assert wiped.wait(10)
    assert room.closed


@pytest.mark.parametrize(
    ("module", "limit", "value", "message"),
    [
        (rooms, "MOST_PEOPLE", 2, "holds 2 people"),
        (rooms, "MOST_PHOTOS", 6, "holds 6 photos"),
        (buildings, "MOST_PHOTOS_IN_ALL", 6, "rooms on this server are full"),
    ],
)
def test_past_a_limit_nothing_is_added(room, orl, monkeypatch, module, limit, value, message):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(FacecoreError, match=message):
        room.share(ADA, "Cy", orl.images[20:22])
    room.share(ADA, "Ada", orl.images[3:4])
    assert people(room) == {"Ada": 4, "Bo": 2}


def test_limits_on_rooms_and_on_one_persons_photos(building, room, orl, monkeypatch):
    with pytest.raises(FacecoreError, match=f"can have {MOST_EACH} photos"):
        room.share(ADA, "Ada", orl.images[: MOST_EACH + 1])
    monkeypatch.setattr(buildings, "MOST_ROOMS", 2)
    other = building.open(ADA)
    assert building.rooms_of(ADA) == [other, room]
    with pytest.raises(FacecoreError, match="2 rooms open"):
        building.open(BO)


def test_a_hall_that_joins_at_once_loses_nobody(orl):
    room = Room(LECTURER, "code")

    def join(number):
        room.admit(str(number))
        return room.share(str(number), "Sam", orl.images[number : number + 2]).name

    with ThreadPoolExecutor(8) as pool:
        names = list(pool.map(join, range(200)))
    assert people(room) == dict.fromkeys(names, 2)
    assert len(people(room)) == 200


class Fitting:
    """A refitter whose fits last until the test ends them."""

    def __init__(self, orl):
        self.started, self.end, self.orl = queue.Queue(), threading.Semaphore(0), orl
        self.refitter = Refitter(self.prepare)
        self.room = Room(LECTURER, "code", on_change=self.refitter.follow)

    def prepare(self, lesson):
        self.started.put(len(lesson.task))
        assert self.end.acquire(timeout=20)

    def add(self, *numbers):
        for number in numbers:
            self.room.share(LECTURER, f"p{number}", self.orl.images[10 * number :][:1])

    def next_fit(self):
        return self.started.get(timeout=20)


@pytest.fixture
def fitting(orl, monkeypatch):
    """Two people are served, and a third is being fitted."""
    monkeypatch.setattr(refitting, "REST", 0)
    fitting = Fitting(orl)
    fitting.add(0, 1)
    while fitting.next_fit() < 2:
        fitting.end.release()
    fitting.add(2)
    fitting.end.release()
    assert fitting.next_fit() == 3
    yield fitting
    fitting.end.release(10)


def test_the_old_model_answers_during_a_fit_and_arrivals_share_the_next(fitting):
    refitter = fitting.refitter
    fitting.add(3, 4, 5)
    assert len(refitter.served.gallery) == 2
    assert refitter.lesson(refitter.served.gallery) is refitter.lesson(refitter.served.gallery)
    fitting.end.release()
    assert fitting.next_fit() == 6
    assert len(refitter.served.gallery) == 3


def test_photos_that_are_taken_out_leave_the_model_at_once_and_for_good(fitting):
    refitter, room = fitting.refitter, fitting.room
    old = weakref.ref(refitter.lesson(refitter.served.gallery))
    room.take_out(LECTURER, room.edition.members[0].number)
    assert list(refitter.served.gallery.classes("person")) == ["p1", "p2"]
    fitting.end.release()  # the fit that began with p0 ends
    assert fitting.next_fit() == 2
    assert list(refitter.served.gallery.classes("person")) == ["p1", "p2"]
    gc.collect()
    assert old() is None


def test_a_room_and_its_model_write_no_file(orl, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)  # the cache folder is here too

    def files_after_a_room_with(photos):
        fitted = queue.Queue()
        building = Building(lambda lesson: fitted.put(recognise(lesson.whole, "best", photos[0])))
        room = building.open(LECTURER)
        room.share(LECTURER, "Ada", photos)
        assert fitted.get(timeout=60).candidate == "Ada"
        room.download(LECTURER)
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    # What is worked out from the bundled faces may be kept; nothing may depend on the room's.
    mirrored = orl.images[:, :, ::-1]
    assert files_after_a_room_with(mirrored[:3]) == files_after_a_room_with(mirrored[10:13])


def test_the_portrait_agrees_with_scikit_learn_and_with_pixel_distances(orl):
    class_ = {f"p{n}": orl.images[10 * n :][: 1 + n] for n in range(7)}
    portrait = Portrait.of(class_)
    rows = np.array([typical(photos).ravel() for photos in class_.values()], float)
    reference = PCA(6).fit(rows)
    assert np.allclose(portrait.mean, rows.mean(axis=0))
    assert np.allclose(portrait.shares, reference.explained_variance_ratio_)
    across = np.corrcoef(portrait.map()[1][:, 0], reference.transform(rows)[:, 0])[0, 1]
    assert abs(across) == pytest.approx(1)
    apart = sorted((np.linalg.norm(rows[i] - rows[j]), j, i) for i in range(7) for j in range(i))
    expected = [f"p{n}" for _, *pair in apart[:4] for n in pair]
    assert [tile.caption for tile in portrait.pairs(4).tiles] == expected
    nearest = [f"p{i + j - 3}" for _, i, j in apart if 3 in (i, j)][:2]
    assert [tile.caption for tile in portrait.nearest_to(3, 2).tiles] == ["You", *nearest]


@pytest.mark.parametrize(("photos", "axes"), [([0], 0), ([0, 0], 0), ([0, 10], 1), ([0, 0, 10], 1)])
def test_the_portrait_of_very_few_faces(orl, photos, axes):
    portrait = Portrait.of({f"p{n}": orl.images[[at]] for n, at in enumerate(photos)})
    assert len(portrait.eigenfaces(5).tiles) == 1 + axes
    places = portrait.map()[1]
    assert portrait.map_as_chart().picture("png").startswith(b"\x89PNG")
    assert ((places >= 0) & (places <= 1)).all()
