"""Use the app without a browser, where a test needs only Streamlit's own controls and the words."""

import html
import re
from urllib.parse import parse_qsl, urlencode

from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest

from facecore.ui import hands_on, links, markup, uploads
from facecore.ui.places import PLACES
from facecore.ui.server import SHELL

# As in `facecore app`: each run would search every installed package for components.
manifest_scanner.scan_component_manifests = list
NOTES = ("warning", "error", "success", "toast", "header", "page_link")


class Reader:
    """Its verbs are those of a browser's `Visitor`."""

    def __init__(self, link="", tray=None):
        hands_on.component.cache_clear()  # each app has a new registry
        self.app = AppTest.from_file(SHELL, default_timeout=120)
        self.app.session_state["tray"] = self.tray = tray or uploads.Tray()
        self.follow(link)

    def follow(self, link):
        page, _, query = link.partition("?")
        self.app.switch_page(str(markup.page(page or PLACES[0].file)))
        self.app.query_params = dict(parse_qsl(query, keep_blank_values=True))
        return self.run()

    def go(self, page, **values):
        shared = {key: text for key, text in self.app.query_params.items() if key in links.SHARED}
        return self.follow(f"{page}?{urlencode(shared | values, doseq=True)}")

    def run(self):
        assert not self.app.run().exception, self.app.exception[0].stack_trace
        return self

    def control(self, kind, label):
        """The first of its kind with this label or, failing that, one that starts so."""
        controls = sorted(getattr(self.app, kind), key=lambda control: control.label != label)
        return next(control for control in controls if control.label.startswith(label))

    def set(self, kind, label, value):
        self.control(kind, label).set_value(value)
        return self.run()

    def click(self, label):
        return self.set("button", label, True)

    def choose(self, label, option):
        return self.set("selectbox", label, option)

    def type(self, label, text):
        return self.set("text_input", label, text)

    def upload(self, files):
        listed = [(name, content, "application/octet-stream") for name, content in files.items()]
        return self.set("file_uploader", "Files", listed)

    def show_photo(self, content):
        self.tray({"name": "photo.png"}, content)
        return self.run()

    @property
    def markup(self):
        return "".join(node.proto.body for node in self.app.get("html"))

    def block_with(self, part):
        return next(node.proto.body for node in self.app.get("html") if part in node.proto.body)

    def texts(self, style):
        """The words inside each element of this class, up to the first tag that closes."""
        found = re.findall(rf'class="{style}[ "][^>]*>(.*?)</', self.markup)
        return [_plain(inside) for inside in found]

    def card(self, title):
        """Its words, from the title on."""
        cards = re.split(r'<div class="card[ "][^>]*>', self.block_with('class="cards"'))[1:]
        return next(card for card in map(_plain, cards) if card.startswith(title))

    @property
    def words(self):
        notes = (note for kind in NOTES for note in self.app.get(kind))
        return " ".join([_plain(self.markup), *(str(note.proto) for note in notes)])

    def sees(self, text):
        assert text in self.words
        return self

    @property
    def gallery(self):
        return self.app.session_state["settings"].gallery


def _plain(source):
    unscripted = re.sub(r"(?s)<(script|style)>.*?</\1>", "", source)
    return " ".join(html.unescape(re.sub(r"<.*?>", " ", unscripted)).split())
