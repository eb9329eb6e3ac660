"""A visitor's galleries outlast the page, the connection and the server."""

from playwright.sync_api import expect

from tests.helpers import encode, scene

REFUSING = (
    "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }"
)
BYTES_KEPT = """async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open('facecore'));
    const files = await done(database.transaction('files').objectStore('files').getAll());
    database.close();
    return files.reduce((sum, file) => sum + file.byteLength, 0);
}"""  # noqa: E501


def add(visitor, name, frames):
    visitor.type("Name", name)
    visitor.upload({f"{n}.png": encode(scene(frame, 2)) for n, frame in enumerate(frames)})
    visitor.sees(f"Added as {name}:")
    return visitor.settle()


def begin(visitor, frames):
    return add(visitor.open("gallery?do=add").click("New gallery"), "Ada", frames[:2])


def test_a_reload_a_second_tab_and_forgetting(arrive, frames):
    visitor = begin(arrive(), frames)
    visitor.sees("kept in this browser")
    visitor.reload().sees("2 photos at")
    other = visitor.context.new_page()
    other.goto(visitor.address)  # the bare address carries on with the last gallery
    expect(other.get_by_role("combobox", name="Gallery")).to_have_value("My faces")
    other.get_by_role("link", name="Gallery").click()
    add(visitor, "Bo", frames[10:13])
    expect(other.get_by_text("5 photos at")).to_be_visible()
    assert visitor.page.evaluate(BYTES_KEPT) > 10_000

    visitor.click("Forget my photos").click("Forget them all").sees("400 photos at")
    expect(other.get_by_text("400 photos at")).to_be_visible()
    assert visitor.page.evaluate(BYTES_KEPT) == 0
    assert visitor.page.get_by_role("button", name="Undo").count() == 0


def test_an_edit_is_stored_when_the_connection_returns(arrive, frames):
    visitor = begin(arrive(), frames).click("Browse", "tab").choose("Open a person", "Ada · 2")
    before = visitor.page.evaluate(BYTES_KEPT)
    visitor.page.route("**/inbox/**", lambda route: route.abort())
    visitor.click("Remove 2").sees("0 photos at")
    assert visitor.page.evaluate(BYTES_KEPT) == before
    with visitor.page.expect_response("**/inbox/*do=file*"):
        visitor.page.unroute("**/inbox/**")
    visitor.settle().reload().sees("· 0 photos at")


def test_refused_storage_is_said_and_a_download_does_not_count_as_saved(arrive, frames):
    visitor = arrive().before_each_page(REFUSING)
    begin(visitor, frames).sees("Your work is unsaved")
    with visitor.page.expect_download() as download:
        visitor.click("Save as a file")
    download.value.cancel()
    visitor.click("Browse", "tab").sees("Your work is unsaved")
    assert visitor.page.get_by_text("kept in this browser").count() == 0


def test_a_link_to_another_visitors_gallery_opens_the_samples(arrive, frames):
    link = begin(arrive(), frames).link
    assert "faces" not in link
    stranger = arrive().open(link)
    stranger.sees("400 photos at")
    stranger.sees("Ignored gallery=my-")
