"""Methods and distances on identical splits, with the evidence behind each figure."""

import streamlit as st

from facecore.figures import results as figures
from facecore.recipe import DISTANCES
from facecore.ui import comparison, markup, tables
from facecore.ui.settings import current

settings = current()
markup.heading("Compare", settings.subject)
plan = comparison.controls(settings)
grid = comparison.table(plan)
results = comparison.by_method(grid, settings.distance)

table, errors, ranks, curves = markup.tabs(
    "show", "Table", "Mistakes", "CMC and ROC", "Learning curves"
)
if table.open:
    with table:
        st.header(
            "Accuracy",
            help="95% Wilson intervals. A photo tested in several repeats counts once.",
            anchor=False,
        )
        markup.block(markup.notice(figures.summary(results)))
        tables.accuracy_grid(grid)
        st.header(
            "Is a difference more than chance?",
            help="McNemar's exact test: only photos on which two methods disagree count.",
            anchor=False,
        )
        baseline = st.selectbox(
            "Against", list(results), key="against", bind="query-params", width=220
        )
        markup.block(
            markup.notice(
                f"Each at {DISTANCES[settings.distance]} distance, and Best at cosine. "
                f"With many comparisons, one in twenty passes by chance."
            )
        )
        tables.paired_tests(results, baseline)
        comparison.code(plan, grid.values(), "accuracy")
else:
    export = comparison.figure_format()
if errors.open:
    with errors:
        name = st.selectbox(
            "Method to examine",
            list(results),
            len(results) - 1,
            key="examine",
            bind="query-params",
            width=220,
        )
        result = results[name]
        left, right = st.columns(2, gap="medium")
        with left:
            markup.show(
                figures.confusion(result, name),
                export=export,
                key="confusion",
                on_select=comparison.follow_click,
                selection_mode="points",
            )
        with right:
            markup.show(figures.cell_faces(result, *comparison.chosen_cell(result)), "tiles pairs")
        markup.show(figures.mistakes(result), "tiles pairs")
        comparison.code(plan, [result], "mistakes")
if ranks.open:
    with ranks:
        markup.side_by_side(figures.cmc(results), figures.roc(results), export=export)
        comparison.code(plan, results.values(), "ranks")
if curves.open:
    with curves:
        by_components, by_photos = comparison.learning_curves(plan, results)
        markup.side_by_side(
            figures.learning_curves(
                by_components, "components", "All the splits pooled, or five of the random ones."
            ),
            figures.learning_curves(
                by_photos, "training photos a class", "Five random draws for each point."
            ),
            export=export,
        )
        comparison.code(plan, results.values(), "curves")
