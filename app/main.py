"""What `panel serve app` runs for each visitor."""

from polyplay.app.live.session import open_session

# Imported under its own name, as by a type checker or a test, this file starts nothing.
if __name__.startswith("bokeh_app"):
    open_session()
