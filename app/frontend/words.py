"""Every sentence that a widget's script says. The script only fills in the names in braces."""

from polyplay.app import text
from polyplay.core.messages import say, say_unfilled
from polyplay.datasets import limits

MEGABYTES = limits.MAX_BYTES // 2**20

OLDEST_BROWSERS = {"chrome": "111", "firefox": "125", "safari": "16.4"}


def browser_words() -> dict[str, str]:
    """For when the scripts cannot do their work."""
    return {
        "tooOld": say(
            "This browser is too old to move the charts, so you see still pictures. "
            "Use at least Chrome {chrome}, Firefox {firefox} or Safari {safari}.",
            **OLDEST_BROWSERS,
        ),
        "chartsFailed": say(
            "The script that draws the charts could not be loaded. The dials work, "
            "but nothing can be dragged. Check the connection and reload the page."
        ),
        "scriptFailed": say(
            "A script could not be loaded, so you see still pictures. "
            "Check the connection and reload the page."
        ),
    }


def chart_words() -> dict[str, str]:
    """The keys of a chart that has the focus, and what stands around its description."""
    return {
        "heading": say("The charts in words and sound"),
        "rounded": say("Values are rounded, as the eye would read them."),
        "how": say("Press Tab until a chart has the focus, and then use these keys."),
        "walk": say("The left and right arrow keys read the rows."),
        "curve": say("C plays each curve as pitch."),
        "dots": say("D plays the dots or bars."),
        "residuals": say("E plays the residuals."),
    }


def widget_words() -> dict[str, str]:
    return {
        "own": say("Your data"),
        "pastedCells": say("Pasted cells"),
        "copied": say("Copied."),
        "selected": say("Selected: press Ctrl+C to copy."),
        "tooLarge": say(
            "That file is larger than the limit of {limit} MB. Keep only the columns that you need.",
            limit=MEGABYTES,
        ),
        "notHere": say(
            "This address names someone’s own data, and this browser does not have it. "
            "You see the lesson’s data instead, without any edits that were made on theirs."
        ),
        "notKept": say(
            "This browser lets the page store nothing, so your data lasts until you leave the page."
        ),
        "notBuilt": say("That setting is not built into this file, so it is back where it was."),
        "notLoaded": say("That choice could not be loaded. Check the connection and try again."),
        "cannotHold": say("The data could not be kept in memory. Try again, or use fewer rows."),
        "tooOld": browser_words()["tooOld"],
        "gap": text.sentence_gap(),
        "chart": say("chart"),
        "cell": say_unfilled("{heading}: {value}."),
        "firstRow": say("This is the first row."),
        "lastRow": say("This is the last row."),
        "rowsVeiled": say("These numbers stay hidden until you press Reveal."),
        "nothingToRead": say("This chart has no rows to read just now."),
        "nothingToPlay": say("This chart has nothing of that kind to play just now."),
    }
