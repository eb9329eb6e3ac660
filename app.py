"""The app's entry point: `streamlit run app.py`, or `facecore app` from anywhere."""

import streamlit as st
from starlette.middleware import Middleware

from facecore.ui import inbox
from facecore.ui.admission import Admission
from facecore.ui.server import SHELL, lifespan

# With a plain script here, a link straight to a page would skip the shared controls.
app = st.App(SHELL, lifespan=lifespan, routes=[inbox.ROUTE], middleware=[Middleware(Admission)])
