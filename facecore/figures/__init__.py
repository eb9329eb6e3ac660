"""Engine results as pictures and Plotly charts, each with a sentence. Usable from a notebook."""
