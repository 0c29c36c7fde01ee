import marimo

app = marimo.App(width="medium")


@app.cell
def _():
    import marimo as mo
    from twin_model import PENALTIES, load, playground

    people = load()
    degree = mo.ui.slider(1, 14, label="Degree")
    penalty = mo.ui.slider(steps=PENALTIES, label="Penalty")
    mo.hstack([degree, penalty])
    return degree, mo, penalty, people, playground


@app.cell
def _(degree, mo, penalty, people, playground):
    charts, readouts, equation = playground(people, degree.value, penalty.value)
    stats = mo.hstack([mo.stat(value, label) for label, value in readouts.items()])
    mo.vstack([*(chart.properties(width=700) for chart in charts), stats, mo.plain_text(equation)])
    return
