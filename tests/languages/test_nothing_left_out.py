import ast
import json
import re
from pathlib import Path

import pseudo_language
import pytest
from serving import ROOT

from polyplay import datasets
from polyplay.app import widgets
from polyplay.app.engine.session import Session
from polyplay.app.families import data_csv
from polyplay.app.languages import extraction

# The same in every language: names, units and the notation of maths.
UNIVERSAL = re.compile(
    r"“[^”]*”|\{\w+\}|http\S+|\S+\.csv|\b(polyplay|ppm|sin|cos|exp|log|RSS|MSE)\b|Student, ID.*|16\.4"
)
ENGLISH = re.compile(r"[A-Za-z]{3,}|\d\.\d")


@pytest.fixture(scope="module")
def probed(tmp_path_factory):
    folder = pseudo_language.write(tmp_path_factory.mktemp("pseudo"))
    done = pseudo_language.run("python", Path(__file__).with_name("shown.py"), language=folder)
    assert done.stderr == ""
    return json.loads(done.stdout)


@pytest.mark.parametrize("part", [*widgets.NAMES, "files", "homework", "scripts", "server"])
def test_every_word_and_number_follows_the_language(probed, part):
    assert len(shown := set(probed["shown"][part])) > 5
    assert sorted(words for words in shown if ENGLISH.search(UNIVERSAL.sub("", words))) == []


def test_files_and_code_are_as_in_english(probed):
    files, session = probed["files"], Session(widgets.load)
    question = {"view": "playground", "state": {"data": "engel", "degree": "2", "penalty": "0.001"}, "fit": 0}
    assert files["rows"] == session.answer({"ask": "rows", **question})["csv"]
    code = session.answer({"ask": "code", **question})
    assert [files["python"], files["r"]] == [code["python"], code["r"]]
    sheet = files["0/students/01-student.csv"]
    assert sheet.splitlines()[0] == data_csv(datasets.crowd(1)).lstrip("\ufeff").splitlines()[0]
    assert files["0/key.csv"].isascii()


def calls(*folders):
    for path in (path for folder in folders for path in sorted((ROOT / folder).rglob("*.py"))):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call):
                name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
                yield f"{path.relative_to(ROOT).as_posix()}:{node.lineno}", name, node


def test_babel_finds_every_sentence():
    template = extraction.template()
    for place, name, call in calls("core", "datasets", "app"):
        if name in ("say", "say_unfilled", "say_count") and not place.startswith("core/messages.py"):
            assert isinstance(sentence := call.args[0], ast.Constant), place
            assert sentence.value in template, place
            assert template[sentence.value].pluralizable == (name == "say_count"), place


def test_the_widgets_refuse_in_the_language():
    assert [
        place
        for place, name, call in calls("app/engine", "app/widgets")
        if name == "Refusal"
        and isinstance(call.args[0], ast.Constant | ast.JoinedStr)
        # Only an author can ask for a widget that does not exist.
        and not place.startswith("app/widgets/__init__.py")
    ] == []


def test_nothing_is_said_before_a_language_can_be_chosen():
    watch = "lambda frame, *_: frame.f_code.co_name == 'say_unfilled' and print(frame.f_back.f_locals)"
    code = f"import sys; sys.setprofile({watch}); import polyplay.core, polyplay.datasets.reader"
    done = pseudo_language.run("python", "-c", code)
    assert (done.stdout, done.stderr) == ("", "")


def test_chinese_has_no_space_between_sentences_and_no_tie_where_there_is_none():
    code = (
        "from polyplay.app import widgets; load = widgets.load;"
        "print(load('sweep').frame({})['veiled_sentence'], load('folds').frame({})['sentence'], sep='|')"
    )
    done = pseudo_language.run("python", "-X", "utf8", "-c", code, language="zh")
    assert done.stdout.count("。") > 3 and "。 " not in done.stdout
    assert "最好" in done.stdout and "并列" not in done.stdout
