"""The two rules that a page sets against each other."""

import streamlit as st

from facecore.figures.orders import USUAL, rule_titles
from facecore.ui import controls, links


def rule_menus() -> tuple[str, str]:
    """Draw them in a horizontal container."""

    def menu(label: str, key: str, default: str) -> str:
        titles, width = rule_titles(), 175 if links.flag("projector") else 130
        return controls.select(
            label, titles, key, default, width=width, label_visibility="collapsed"
        )

    first = menu("First rule", "rule", USUAL[0])
    st.markdown("against", width="content")
    return first, menu("Second rule", "against", USUAL[1])
