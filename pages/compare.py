"""Methods and distances on identical splits, with the evidence behind each figure."""

from functools import partial

import streamlit as st

from facecore.experiments.scores import Result
from facecore.figures import results as figures
from facecore.ui import comparison, controls, markup, tables
from facecore.ui.settings import current

settings = current()
markup.heading("Compare", settings.subject)
row = st.container(horizontal=True, key="plan")
table, errors, ranks, curves = controls.tabs(
    "show", table="Table", mistakes="Mistakes", ranks="CMC and ROC", curves="Learning curves"
)
accuracy = table.container()
plan = comparison.plan_from_controls(settings, row, table.container(key="extra-table"))
grid = comparison.table(plan)
results = comparison.by_method(plan, grid)
titles = {title: title for title in results}

if table.open:
    with accuracy:
        st.header(
            "Accuracy",
            help="Below each figure is its 95% interval. People are the unit, because one "
            "person's photos tend to be right or wrong together.",
            anchor=False,
        )
        cells = {cell: result for cell, result in grid.items() if isinstance(result, Result)}
        markup.block(markup.notice(figures.summary(cells)))
        tables.accuracy_grid(grid, plan.about)
        if plan.split == "subsets":
            tables.by_subset(results, plan.about)
    with table:
        st.header(
            "Is a difference more than chance?",
            help="An exact test that lets each person's lead go either way. With many "
            "comparisons, one in twenty passes by chance.",
            anchor=False,
        )
        baseline = controls.select("Against", titles, "against", width=220)
        tables.paired_tests(results, baseline, plan.about)
        comparison.code(plan, grid.values(), "accuracy")
if errors.open:
    with errors:
        name = controls.select("Method to examine", titles, "examine", list(titles)[-1], width=220)
        result = results[name]
        cell = comparison.chosen_cell(result)
        matrix = f"confusion {cell}"  # a new chart for each cell, with no selection left over
        left, right = st.columns(2, gap="medium")
        with left:
            markup.show(
                figures.confusion(result, name, cell),
                key=matrix,
                on_select=partial(comparison.follow_click, matrix),
                selection_mode="points",
            )
        with right:
            markup.show(figures.cell_faces(result, *cell), "tiles pairs")
        markup.show(figures.mistakes(result), "tiles pairs")
        comparison.code(plan, [result], "mistakes")
if ranks.open:
    with ranks:
        cmc, roc, det = plan.sourced(
            figures.cmc(results), figures.roc(results), figures.det(results)
        )
        markup.side_by_side(cmc, roc)
        left, right = st.columns(2, gap="medium")
        with left:
            markup.show(det)
        with right:
            st.header("Equal error rate and area under the ROC", anchor=False)
            tables.verification(results, plan.about)
        comparison.code(plan, results.values(), "ranks")
if curves.open:
    with curves:
        by_components, by_photos = comparison.learning_curves(plan, results)
        drawn = plan.sourced(
            figures.learning_curves(
                by_components, "components", "All the splits pooled, or five of the random ones."
            ),
            figures.learning_curves(
                by_photos, "training photos a class", "Five random draws for each point."
            ),
        )
        markup.side_by_side(*drawn)
        comparison.code(plan, results.values(), "curves")
