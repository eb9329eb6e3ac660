import re

from playwright.sync_api import expect

from tests.helpers import encode, imported, scene, zipped

IMPORT = re.compile("^Import$")
NAMES = ("_ann_", "![x](y)", "<b>Bo</b>", "=1+1")
RENAME = re.compile("^Rename$")


def test_add_a_person_be_named_save_and_get_the_same_answers_again(arrive, data):
    def photo(name):
        return {name: (data / "yale" / name).read_bytes()}

    def answers(visitor):
        cards = []
        for file, name in (("subject05.normal", "Sam"), ("subject09.normal", None)):
            visitor.upload(photo(file)).sees(file)
            visitor.hears(name)
            cards.append(visitor.page.locator(".cards").inner_text())
        return cards

    first = arrive().open("gallery?do=Add+photos")
    five = ("centerlight", "happy", "sad", "sleepy", "wink")
    first.upload({name: content for c in five for name, content in photo(f"subject05.{c}").items()})
    expect(first.page.locator(".crops img")).to_have_count(5)
    first.type("Name", "Sam").click("Add 5 photos").sees("Added as Sam")
    first.go("Recognise").sees("I have learnt Sam")
    before = answers(first)
    saved = first.go("Gallery").download("Save as a file")

    second = arrive().open("gallery?do=Import+or+open").upload({"gallery.faces": saved})
    second.sees("405 photos read as a saved gallery")
    assert answers(second.go("Recognise")) == before


def test_a_gallery_of_one_photo_says_which_methods_need_more(arrive, frames):
    visitor = arrive().open("gallery?do=Add+photos").click("New gallery")
    visitor.type("Name", "Ada").upload({"a.png": encode(scene(frames[0]))}).sees("Added as Ada")
    visitor.go("Recognise").upload({"b.png": encode(scene(frames[1]))}).sees("needs two people")


def test_names_are_shown_as_typed(arrive, frames):
    files = {f"{at}.png": encode(frames[at]) for at in range(40)}
    rows = "".join(f"{at}.png,{NAMES[at // 10]}\n" for at in range(40))
    visitor = arrive().open("gallery?do=Import+or+open")
    visitor.upload({"set.zip": zipped(files | {"labels.csv": f"file,**team**\n{rows}"})})
    visitor.click(IMPORT)
    visitor.click("Browse", "tab")
    for name in NAMES:
        expect(visitor.page.locator("figcaption", has_text=name)).to_be_visible()
    visitor.choose("Open a", "![x](y) · 10").type("New name", "![z](y)").click(RENAME)
    visitor.sees("10 photos as ![z](y).")
    visitor.click("Undo").go("Recognise")
    expect(visitor.page.locator(".headline")).to_contain_text("“_ann_”")
    expect(visitor.page.get_by_role("combobox", name="Task")).to_have_value("**team**")
    expect(visitor.go("Face space").page.locator(".swatch")).to_have_text(list(NAMES))
    visitor.go("Rankings").sees("For **team**, SVM weight")
    expect(visitor.page.locator(".ytick")).to_have_count(len(NAMES))
    assert set(visitor.page.locator(".ytick").all_text_contents()) == set(NAMES)
    assert "team" not in visitor.page.url


def test_every_edit_is_undone_back_to_the_shared_gallery(arrive):
    visitor = arrive().open("gallery").choose("Open a", "s1 · 10").click("Remove 10")
    visitor.choose("Open a", "s2 · 10").type("New name", "S3").click(RENAME)
    visitor.sees("There is already a s3")
    visitor.click("Keep them apart").sees("Remove 10")
    visitor.click(RENAME).click("Merge").sees("20 photos")
    visitor.click("Rename gallery").type("Gallery name", "Year 2: a/b").click("Use this name")
    expect(visitor.page.get_by_role("combobox", name="Gallery")).to_have_value("Year 2: a/b")
    with visitor.page.expect_download() as download:
        visitor.click("Save as a file")
    assert download.value.suggested_filename == "Year 2 a b.faces"
    visitor.click("Close gallery").click("Close it").sees("400 photos at")
    visitor.click("Undo").sees("Year 2: a/b · person · 390 photos")
    visitor.click("Undo").click("Undo").choose("Open a", "s2 · 10")
    assert visitor.click("Undo").link == "gallery"
    visitor.sees("400 photos at")
    visitor.click("Redo").sees("390 photos at")


def test_photos_that_will_not_do_are_named_and_a_name_is_always_a_person(arrive, frames):
    good, second = encode(scene(frames[0])), encode(scene(frames[1]))
    files = {"a.png": good, "again.png": good, "cut.png": good[:200], "b.png": second}
    visitor = arrive().open("gallery?do=add&task=expression").type("Name", "Ada").upload(files)
    for text in ("Added as Ada", "again.png is left out: it repeats a.png", "cut.png: the image"):
        visitor.sees(text)
    expect(visitor.page.get_by_role("textbox", name="Name")).to_have_value("")
    visitor.upload({"a.png": good}).sees("it is in the gallery already, as Ada")
    gallery, _ = imported({"g.faces": visitor.download("Save as a file")})
    assert [photo.labels for photo in gallery.photos[400:]] == [{"person": "Ada"}] * 2
