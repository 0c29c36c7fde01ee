"""The playground's fit and charts as a user of scikit-learn and Altair would write them, for both twins."""

from pathlib import Path

import altair as alt
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

PENALTIES = [0.0, *(10.0**power for power in range(-6, 4))]


def load():
    people = pd.read_csv(Path(__file__).parents[2] / "datasets/csv/people.csv")
    return people.assign(role=np.where(people.held_back, "held back", "fitted"))


def playground(people, degree, penalty):
    """The two charts, the readouts and the equation."""
    fitted, held = people[people.held_back == 0], people[people.held_back == 1]
    regression = Ridge(alpha=penalty) if penalty else LinearRegression()
    model = make_pipeline(StandardScaler(), PolynomialFeatures(degree, include_bias=False), regression)
    model.fit(fitted[["height"]], fitted.weight)
    rows = people.assign(miss=people.weight - model.predict(people[["height"]]))
    grid = pd.DataFrame({"height": np.linspace(people.height.min(), people.height.max(), 241)})
    grid["weight"] = model.predict(grid)

    height = alt.X("height", scale=alt.Scale(domain=[100, 195]))
    weight = alt.Y("weight", scale=alt.Scale(domain=[0, 100]))
    dots = alt.Chart(rows).mark_point(clip=True).encode(height, color="role", tooltip=["height", "weight"])
    curve = alt.Chart(grid).mark_line(clip=True).encode(height, weight)
    misses = dots.encode(y=alt.Y("miss", scale=alt.Scale(domain=[-14, 14])))
    charts = (curve + dots.encode(y=weight)).properties(height=280), misses.properties(height=130)

    def score(part):
        return f"{r2_score(part.weight, model.predict(part[['height']])):.4f}"

    readouts = {
        "Score, fitted": score(fitted),
        "Score, held back": score(held),
        "Columns": str(degree),
        "Squared misses": f"{(rows.miss**2).sum():,.2f}",
    }
    terms = " ".join(f"{weight:+.4g} z^{power}" for power, weight in enumerate(regression.coef_, 1))
    return charts, readouts, f"weight = {regression.intercept_:.4g} {terms}"
