import re

import pytest

from polyplay.app.cli import main


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("nothing", "no widget called “nothing”"),
        ("playground --set degree=15", "degree cannot be “15”"),
        ("playground --set depth=2", "no dial called “depth”"),
        ("playground --set degree", "DIAL=VALUE"),
        ("playground --hide depth", "no dial or readout called “depth”"),
        ("playground --hide depth", "readouts are training_score, validation_score, training_rss and"),
        ("playground --set data=own", "--data"),
        ("playground --data missing.csv", "Cannot read missing.csv"),
        ("playground --data people --x shoe", "shoe"),
        ("playground --x height", "goes with --data"),
        ("growth --data people", "makes its own data"),
        ("playground --set seed=42", "no effect while data is people"),
        ("playground --set degree=2 --set degree=3", "two values"),
        ("bins --set bins=12", "would open on a refusal"),
        ("splines --set knots=150,150", "would open on a refusal"),
        ("site --with-python", "for one widget"),
        ("site --set degree=2", "for one widget"),
    ],
)
def test_a_refusal_is_one_line_and_leaves_nothing(words, cause, tmp_path, capsys):
    assert main(["export", *words.split(), "-o", str(tmp_path / "out")]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert list(tmp_path.iterdir()) == []


def test_every_link_in_the_site_is_relative_and_leads_to_a_file(site):
    for page in site.glob("*.html"):
        html = re.sub(r"<script>.*?</script>", "", page.read_text(), flags=re.S)
        targets = set(re.findall(r'(?:href=|src=|"src":)"(?!data:)([^"?#]+)', html))
        assert targets and [target for target in targets if not (site / target).is_file()] == []
        assert not re.search(
            r"\{\{|\$\$|\bundefined\b", re.sub(r"<(script|style).*?</\1>", "", html, flags=re.S)
        )


def test_every_kind_of_export_carries_the_notices(site, tmp_path):
    assert main(["export", "growth", "-o", str(tmp_path / "growth.html")]) == 0
    for text in ((tmp_path / "growth.html").read_text(), (site / "assets/notices.txt").read_text()):
        assert "Copyright (c) 2021-2025 David Evans" in text and "Permission is hereby granted" in text
    assert "Mozilla Public License" in text
