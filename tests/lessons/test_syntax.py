import math
import re

import numpy as np
import pytest

from polyplay.app import lessons, widgets
from polyplay.app.lessons import values
from polyplay.app.lessons.maths import mathml
from polyplay.core import Refusal

OWN = '{{ widget("playground", data="trial.csv", x="dose", y="effect", degree=2) }}\n\n'


def quoted(body):
    return [values.number(found) for found in re.findall(r"«(.*?)»", body.striptags())]


def test_quoted_numbers_are_those_of_the_authors_rows_even_above_the_widget(html, trial):
    x, y, held = trial
    line, parabola = (np.polynomial.Polynomial.fit(x[~held], y[~held], degree) for degree in (1, 2))
    residuals = y[held] - parabola(x[held])
    calls = {
        "read('playground').validation_score": 1 - (residuals**2).sum() / (y[held].var() * held.sum()),
        "predict('playground', 12.5, degree=1)": pytest.approx(line(12.5), abs=0.05),
        "worst('playground').x": x[held][abs(residuals).argmax()],
        "worst('playground').residual": pytest.approx(residuals[abs(residuals).argmax()], abs=0.05),
        "rows('playground').training": 20,
        "rows('playground').splits": math.comb(30, 10),
        "rows('playground').y_at_largest_x": y[-1],
    }
    found = quoted(html(" ".join(f"«{{{{ {call} }}}}»" for call in calls) + "\n\n" + OWN))
    score, *others = calls.values()
    assert found == [pytest.approx(score, abs=5e-5), *others]


def test_a_count_of_splits_too_large_for_a_float(html, folder):
    (folder / "many.csv").write_text("x,y\n" + "\n".join(f"{row},{row % 7}" for row in range(2000)))
    exact = str(math.comb(2000, 600))
    shown = html('{{ rows("playground", data="many.csv").splits }}').striptags()
    assert f"{int(exact[:6]) / 1e5:.2f} × 10" in shown
    assert shown.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")).endswith(str(len(exact) - 1))


def test_a_name_means_the_widget_beside_the_text_from_its_heading_on(html):
    quote = '«{{ read("growth").columns }}»'
    first, second = (f'{{{{ widget("growth", degree={degree}) }}}}' for degree in (1, 2))
    body = html(f"{first}\n{quote}\n\n## Next\n\n{quote}\n{second}\n{quote}")
    assert quoted(body) == [3, 9, 9]
    assert body.index("[growth]") < body.index("Next") < body.index("[growth-2]")


def test_a_widget_takes_dials_a_title_and_hidden_dials(load):
    [placement] = load("{{ widget('sweep', degree=4, title='Mine', hide='penalty') }}").chapters[0].placements
    assert (placement.start["degree"], placement.title, placement.hide) == ("4", "Mine", ("penalty",))


def test_a_link_to_a_widget_that_is_not_beside_the_text_opens_its_page(load, html):
    text = OWN + '{{ widget("growth") }}\n{{ link("a", "playground", degree=5) }} {{ link("b", "series") }}'
    assert '<a href="index.playground.html?degree=5" data-page>a</a>' in html(text)
    assert {"index.playground.html", "series.html"} <= lessons.site_files(load(text)).keys()
    assert "sweep.html" not in lessons.site_files(load(text))


@pytest.mark.parametrize(
    ("answer", "low", "high"),
    [
        ("0.7, tolerance=0.1", 0.6, 0.8),
        ('"−1,200 kg", tolerance="5%"', -1260, -1140),
        ("-3, tolerance=0", -3, -3),
    ],
)
def test_a_tolerance_includes_its_ends(html, answer, low, high):
    assert f'data-low="{float(low)}" data-high="{float(high)}"' in html(f'{{{{ question("?", {answer}) }}}}')


@pytest.mark.parametrize(
    ("shown", "number"),
    [("1.20 × 10⁻⁵", 1.2e-5), ("950.6 × 10⁸ m³", 950.6), ("34.1%", 34.1), ("−43,736.00", -43736)],
)
def test_the_number_in_a_readout(shown, number):
    assert values.number(shown) == number


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ('{{ widget("swep") }}', "Choose from"),
        ('{{ widget("sweep", degree=40) }}', "Choose from 1, 2"),
        ('{{ widget("sweep", degre=4) }}', "It has degree"),
        ("{{ widget(sweep) }}", "name in quotes"),
        ('{{ widget("sweep" }}', "Check the quotes"),
        ('{{ widget("sweep", data="none.csv") }}', "Copy the file"),
        ('{{ widget("sweep", data="trial.csv", x="dos", y="effect") }}', "dose"),
        ('{{ widget("sweep", x="dose") }}', "goes with a data file"),
        ('{{ widget("products", data="trial.csv", x="dose", y="effect") }}', "second x column"),
        ('{{ widget("sweep", degree=read("sweep").largest) }}', "Add data="),
        (OWN.strip() + '{{ read("sweep").largest }}', "not clear which data"),
        ('{{ read("playground").trainig_score }}', "Did you mean “training_score”"),
        ('{{ read("playground") }}', "Pick one value"),
        ('{{ read("playground", seed=2).sentence }}', "no effect"),
        ('{{ link("words") }}', 'like link("try degree 4"'),
        ('{{ question("?") }}', "like question("),
        ('{{ question("?", ["a", "b"]) }}', "right choice with *"),
        ('{{ question("?", 4) }}', "tolerance=0.01"),
        ('{{ question("?", "0,96", tolerance=1) }}', "not a number"),
        ('{{ question("?", ["a", "*b"], "sweep") }}', "Place it again"),
        ('{{ widget("sweep") }}{{ show("penalti") }}', "Did you mean “penalty”"),
        ('{{ reed("sweep") }}', "Did you mean “read”"),
        ("$\\frac{a$", "Check its braces"),
        ("$\\alpah$", "Check its spelling"),
        ("$x^{{n}}$", "put a space between"),
        ("![x](gone.png)", "Copy the file"),
        ("[x](7.md)", "leads nowhere"),
    ],
)
def test_a_mistake_names_its_file_line_and_remedy(load, text, remedy):
    lead = '{% call question("?",\n["a", "*b"]) %}\nWhy.\n{% endcall %}\n\nA paragraph\nthat goes on '
    with pytest.raises(Refusal, match=r"1\.md, line 9: ") as refused:
        load(lead + text)
    assert remedy in str(refused.value)


def test_lines_are_counted_through_settings_windows_line_ends_and_explanations(folder):
    text = (
        '\ufeff---\nshort: A\n---\n# T\n{% call question("?", ["a", "*b"]) %}\nOne\n\n$\\no$\n{% endcall %}'
    )
    (folder / "1.md").write_bytes(text.replace("\n", "\r\n").encode())
    with pytest.raises(Refusal, match="line 8: "):
        lessons.load(folder)


def test_dollars_that_are_prices_stay_text(html):
    assert "From $5 to $10, and" in html("From $5 to $10, and $x$.")


def test_chapters_are_ordered_by_number_and_never_take_a_widgets_page(folder):
    for name in ("10-end", "2-middle", "splines", "glossary", "1", "README", "_draft"):
        (folder / f"{name}.md").write_text(f"# {name}\n[on](2-middle.md#part)")
    slugs = [chapter.slug for chapter in lessons.load(folder).chapters]
    assert slugs == ["index", "chapter-2", "chapter-10", "glossary", "chapter-splines"]


def test_a_change_of_prose_reuses_the_fits_and_a_change_of_data_does_not(load, folder):
    [before] = load(OWN + "One.").chapters[0].placements
    assert load(OWN + "Two.").chapters[0].placements[0] is before
    (folder / "trial.csv").write_text((folder / "trial.csv").read_text() + "\n31,500,0,new")
    changed = load(OWN)
    assert len(changed.chapters[0].placements[0].own.data) == 31
    assert {path.name for path in changed.sources} == {"1.md", "trial.csv"}


def test_our_lesson_has_no_mistake_and_keeps_its_released_addresses():
    lesson = lessons.load()
    lesson.check()
    pages = [*(f"chapter-{number}" for number in range(2, 7)), "glossary", *widgets.NAMES]
    released = {
        "index.html",
        "app/index.html",
        *(page + end for page in pages for end in (".html", "/index.html")),
    }
    assert released <= lessons.site_files(lesson).keys()


def test_a_prime_stays_on_the_line_and_a_power_does_not():
    written = mathml("f''(x)^2", block=False)
    assert "<mrow><mi>f</mi><mi>″</mi></mrow>" in written and written.count("<msup>") == 1
