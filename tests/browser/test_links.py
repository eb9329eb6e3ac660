"""The address describes the screen: links, notices, Back and Forward."""

from playwright.sync_api import expect

from tests.browser.driver import PHONE


def entries(visitor):
    return visitor.page.evaluate("history.length")


def sample(visitor):
    return visitor.page.get_by_role("spinbutton", name="Sample")


def test_each_step_is_one_entry_and_back_and_forward_retrace_them(arrive):
    visitor = arrive().open("eigenfaces?sample=17")
    steps = [
        (lambda: visitor.click("Morph", "tab"), "eigenfaces?sample=17&view=morph"),
        (lambda: visitor.go("Gallery"), "gallery?sample=17"),
        (lambda: visitor.choose("Task", "glasses"), "gallery?task=glasses"),
        (lambda: visitor.go("By hand"), "by_hand?task=glasses"),
    ]
    start = entries(visitor)
    for count, (step, link) in enumerate(steps, start=1):
        step()
        assert (visitor.link, entries(visitor)) == (link, start + count)
    task = visitor.page.get_by_role("combobox", name="Task")
    expect(task).to_have_count(0)
    visitor.back()
    expect(task).to_have_value("glasses")
    visitor.back()
    expect(task).to_have_value("person")
    visitor.back()
    expect(sample(visitor)).to_have_value("17")
    expect(visitor.page.get_by_role("tab", selected=True)).to_have_text("Morph")
    visitor.back()
    expect(visitor.page.get_by_role("tab", selected=True)).to_have_text("What PCA learns")
    assert visitor.forward().forward().link == "gallery?sample=17"
    expect(visitor.page.locator("h1")).to_have_text("Gallery")
    assert entries(visitor) == start + len(steps)


def test_a_slider_in_the_browser_keeps_its_place_in_the_address(look):
    visitor = look("eigenfaces?view=Rebuild+a+face&rebuild=3")
    slider = visitor.page.get_by_role("slider", name="Components")
    expect(visitor.page.get_by_role("slider", name="Cut-off")).to_have_count(0)  # another tab's
    slider.fill("9")
    sample(visitor).press("ArrowUp")
    assert "rebuild=9&sample=6" in visitor.settle().link
    slider.fill("20")
    visitor.back()
    expect(slider).to_have_value("9")


def test_back_undoes_an_edit_by_hand(look):
    visitor = look("by_hand")
    cell = visitor.page.get_by_role("spinbutton", name="Image 2, row 1, column 3")
    before = cell.input_value()
    cell.fill("201")
    cell.press("Tab")
    assert "_201_" in visitor.settle().link
    visitor.back()
    expect(cell).to_have_value(before)


def test_a_phone_reaches_every_page_from_the_bar(look):
    visitor = look("by_hand?task=glasses", PHONE)
    expect(visitor.page.locator(".bar summary")).to_be_in_viewport(ratio=1)
    visitor.page.get_by_role("link", name="Next: Eigenfaces").scroll_into_view_if_needed()
    assert visitor.go("Gallery").link == "gallery?task=glasses"
    expect(visitor.page.locator("h1")).to_be_in_viewport(ratio=1)
    expect(visitor.page.get_by_role("link", name="By hand")).to_have_count(0)


def test_the_projector_enlarges_the_text_and_hides_the_rest(look):
    visitor = look("eigenfaces")
    size = "n => parseFloat(getComputedStyle(n).fontSize)"
    before = visitor.page.locator(".notice").first.evaluate(size)
    visitor.tap(visitor.page.get_by_text("Projector"))
    expect(visitor.page.get_by_test_id("stSidebar")).to_be_hidden()
    visitor.go("Other methods")
    assert visitor.page.locator(".notice").first.evaluate(size) > 1.25 * before
    visitor.click("Settings").choose("Task", "glasses")
    assert visitor.link == "other_methods?projector=true&task=glasses"


def test_a_panel_that_two_pages_share_is_open_where_the_address_says_so(look):
    visitor = look("compare?python=true")
    code = visitor.page.get_by_test_id("stCode")
    expect(code).to_contain_text("compare(task")
    visitor.follow("rankings?python=true")
    expect(code).to_contain_text("evaluate(")
    visitor.page.get_by_text("Python that reproduces this").click()
    assert visitor.settle().link == "rankings"
    expect(code).to_have_count(0)
    visitor.back()
    expect(code).to_be_visible()
