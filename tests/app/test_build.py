from polyplay.app.cli import main
from polyplay.app.commands.progress import Progress
from polyplay.app.frontend.placement import place
from polyplay.app.site import files, prebuilt


def test_builders_share_out_the_packs_but_for_those_of_a_slow_widget():
    listed = files.widget_files(["playground", "luck"])
    names = [
        prebuilt.pack_name(place("playground"), pins) for pins in prebuilt.reachable(place("playground"))
    ]
    shared = list(filter(prebuilt.is_quick_pack, listed))
    assert len(shared) == len(names) > 1
    assert all(name in path for name, path in zip(names, shared, strict=True))


def test_the_progress_line_counts_the_files_that_are_written(tmp_path, monkeypatch):
    said = []
    monkeypatch.setattr(Progress, "__enter__", lambda progress: said.append(progress.step()))
    monkeypatch.setattr(Progress, "__exit__", lambda progress, *_: said.append(progress.step()))
    (tmp_path / "one.md").write_text("# One")
    assert main(["build", str(tmp_path / "one.md"), "-o", str(tmp_path / "site")]) == 0
    count = sum(path.is_file() for path in (tmp_path / "site").rglob("[!.]*"))
    assert said == ["Reading the lesson", f"Building file {count} of {count}"]
