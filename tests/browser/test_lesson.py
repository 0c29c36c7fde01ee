import pytest
from driving import drawn, readout, upload, validation_score
from lesson_hosting import lazy_host
from playwright.sync_api import expect

from polyplay.app import lessons

FILLER = "Some text that takes the reader further down the page. " * 25
TEXT = f"""# A lesson

{{{{ widget("playground") }}}}

{FILLER}

{{{{ link("Try degree 2", "playground", degree=2) }}}} {FILLER}

{{% call question("What happens?", [("It rises", "Only training R² does."), "*It falls"], "playground", degree=14) %}}
It is {{{{ read("playground", degree=14).validation_score }}}}.
{{% endcall %}}

{FILLER}

Now for the penalty. {{{{ show("penalty", "training_rss") }}}} {FILLER}

{{{{ question("How many?", 0.7, tolerance=0.1) }}}}

{{{{ link("The last link", "playground", degree=3) }}}}

## Again

{{{{ widget("playground", degree=5) }}}}

{{{{ link("Degree 6", "playground", degree=6) }}}} {FILLER} [Onward](2.md)
"""
SCREENS = pytest.mark.parametrize("screen", [(1280, 800), (360, 640)], ids=["laptop", "phone"])
# Wholly on the screen, and not under anything.
IS_SEEN = """(element) => {
  const { left, top, width, height, bottom } = element.getClientRects()[0];
  return top >= -1 && bottom <= innerHeight + 1 && element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
}"""


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    (folder / "1.md").write_text(TEXT, encoding="utf-8")
    (folder / "2.md").write_text('# The end\n\n{{ widget("terms") }}')
    with lazy_host(lessons.site_files(lessons.load(folder))) as url:
        yield url


@pytest.fixture(scope="module")
def ours():
    with lazy_host(lessons.site_files(lessons.load())) as url:
        yield url


def see(*locators):
    for locator in locators:
        locator.page.wait_for_function(IS_SEEN, arg=locator.element_handle(), timeout=10_000)


def penalty(page):
    return page.locator("#playground").get_by_role("slider", name="Penalty")


@SCREENS
def test_our_first_screen_has_the_chart_its_scores_and_the_first_dial(ours, visit, screen):
    page = drawn(visit(ours + "/?degree=4", *screen))
    widget = page.locator("#playground")
    degree = widget.get_by_role("slider", name="Degree")
    see(widget.locator(".plot").first, validation_score(widget), degree)
    expect(degree).to_have_value("4")
    assert page.evaluate("document.documentElement.scrollWidth") == screen[0]


@SCREENS
def test_the_chart_and_what_was_pressed_are_seen_together(theirs, visit, screen):
    page = drawn(visit(theirs, *screen))
    chart = page.locator("#playground .plot").first
    question = page.locator(".question").first
    question.get_by_label("It falls").check()
    for pressed, score in [
        (page.get_by_role("link", name="Try degree 2"), "0.9623"),
        (question.get_by_role("button"), "−43,736.00"),
        (page.get_by_role("link", name="The last link"), "0.9755"),
    ]:
        for edge in ("start", "end"):
            pressed.evaluate("(element, block) => element.scrollIntoView({ block })", edge)
            pressed.press("Enter")
            expect(validation_score(page)).to_have_text(score)
            expect(pressed).to_be_focused()
            see(chart, validation_score(page), pressed)


def test_the_address_keeps_two_of_one_widget_apart(theirs, visit):
    page = drawn(visit(theirs))
    expect(page.locator("#playground-2 canvas")).to_have_count(0)
    page.get_by_role("link", name="Try degree 2").click()
    page.get_by_role("link", name="Degree 6").click()
    expect(page).to_have_url(theirs + "/?degree=2&playground-2.degree=6")
    page.reload()
    expect(page.locator("#playground-2").get_by_role("slider", name="Degree")).to_have_value("6")


def test_a_verdict_lasts_through_reload_and_back_but_not_past_its_choice(theirs, visit):
    page = drawn(visit(theirs))
    question = page.locator(".question").first
    verdict, why = question.locator(".verdict"), question.get_by_text("Only training R² does.")
    question.get_by_role("button").click()
    expect(verdict).to_have_text("Choose an answer first.")
    expect(question.locator(".answer")).to_be_hidden()
    question.get_by_label("It rises").check()
    question.get_by_role("button").click()
    page.reload()
    page.get_by_role("link", name="Onward").click()
    expect(page.get_by_role("heading", name="The end")).to_be_visible()
    page.go_back()
    expect(question.get_by_label("It rises")).to_be_checked()
    expect(verdict).to_have_text("Not quite.")
    expect(why).to_be_visible()
    expect(question.locator(".answer")).to_contain_text("It is −43,736.00.")

    question.get_by_label("It falls").check()
    expect(verdict).to_be_empty()
    page.reload()
    expect(verdict).to_be_empty()
    question.get_by_role("button").click()
    expect(verdict).to_have_text("As you predicted.")
    expect(why).to_be_hidden()

    question = page.locator(".question").last
    for typed, said in [("0.8", "That is right."), ("0.81", "Not quite.")]:
        question.get_by_label("Your answer").fill(typed)
        expect(question.locator(".verdict")).to_be_empty()
        question.get_by_label("Your answer").press("Enter")
        expect(question.locator(".verdict")).to_have_text(said)


def test_a_dial_comes_in_with_the_text_the_address_or_the_button(theirs, visit):
    page = drawn(visit(theirs))
    expect(penalty(page)).to_be_hidden()
    expect(readout(page, "Training RSS")).to_be_hidden()
    page.get_by_text("Now for the penalty").evaluate("(element) => element.scrollIntoView()")
    see(penalty(page), readout(page, "Training RSS"))
    assert "hide" not in page.url

    page.goto(theirs + "/?penalty=0")
    expect(penalty(page)).to_be_visible()
    page.goto(theirs + "/?degree=2")
    page.get_by_role("button", name="Show all dials").press("Enter")
    expect(penalty(page)).to_be_focused()


def test_a_link_that_replaces_edits_says_so_and_undo_brings_them_back(theirs, visit):
    page = visit(theirs + "/?edits=7")
    page.get_by_role("link", name="Try degree 2").click()
    notes = page.locator("#playground > .notes")
    expect(notes).to_contain_text("Undo brings your edits back.")
    expect(page).to_have_url(theirs + "/?degree=2")
    notes.get_by_role("button", name="Undo").click()
    expect(page).to_have_url(theirs + "/?edits=7")


def test_a_link_that_replaces_the_readers_data_says_so_and_undo_brings_it_back(theirs, visit):
    rows = "x,y\n" + "\n".join(f"{n},{3 * n}" for n in range(20))
    page = upload(drawn(visit(theirs)), rows.encode())
    page.get_by_role("link", name="Try degree 2").click()
    notes = page.locator("#playground > .notes")
    expect(notes).to_contain_text("Undo brings yours back.")
    expect(validation_score(page)).to_have_text("0.9623")
    notes.get_by_role("button", name="Undo").click()
    expect(readout(page, "Training R²")).to_have_text("1.0000")

    # They have one predictor, so they pass by a widget that needs two.
    page.goto(theirs + "/terms.html")
    expect(page.locator(".widget > .notes")).to_contain_text("needs two predictors")
    expect(drawn(page).locator(".sentence")).to_contain_text("height, girth")
    page.goto(theirs + "/playground.html")
    expect(page.get_by_label("Data", exact=True)).to_have_value("own")


def test_an_embedded_chapter_is_its_first_widget_with_every_dial(theirs, visit):
    page = drawn(visit(theirs + "/?embed=1", 750, 450))
    see(page.locator(".plot").first, penalty(page))
    expect(page.locator(".prose:visible, #playground-2:visible")).to_have_count(0)


@pytest.mark.parametrize("slug", [chapter.slug for chapter in lessons.load().listed if chapter.placements])
def test_each_of_our_links_and_questions_reaches_its_frame_with_no_engine(ours, visit, slug):
    page = visit(f"{ours}/{slug}.html")
    for radio in page.locator(".question [data-right]").all():
        radio.dispatch_event("click")
    setters = page.locator("a[data-sets], .question[data-sets]:has([data-right]) > button").all()
    assert setters
    for setter in setters:
        page.wait_for_function(
            """(setter) => {
              const { sets, dials } = setter.closest("[data-sets]").dataset;
              const widget = polyplay.widgets.find(({ spec }) => spec.id === sets);
              widget.model.awake = true;
              setter.click();
              const isSet = Object.entries(JSON.parse(dials)).every(([name, value]) => widget.state[name] === value);
              return isSet && widget.model.frames.frame(widget.model.state.counted);
            }""",
            arg=setter.element_handle(),
            polling=50,
        )
    assert page.workers == []


def test_a_phone_s_dock_leads_to_every_chart_and_keeps_the_one_that_was_chosen(theirs, visit):
    page = drawn(visit(theirs, 360, 640))
    link, figure = page.get_by_role("link", name="Try degree 2"), page.locator(".figure").first
    fit, residuals = figure.locator(".plot").all()
    link.evaluate("(link) => link.scrollIntoView({ block: 'end' })")
    figure.get_by_role("button", name="Next chart (1/2)").click()
    link.click()
    expect(validation_score(page)).to_have_text("0.9623")
    see(residuals, validation_score(page), link)
    figure.get_by_role("button", name="More below").click()
    see(figure.locator(".sentence"))
    page.evaluate("scrollTo(0, 0)")
    expect(figure).not_to_contain_class("docked")
    see(fit)
