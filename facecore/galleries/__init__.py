"""Labelled sets of faces: the type, importers, the file format and downloads."""
