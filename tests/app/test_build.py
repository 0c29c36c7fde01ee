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
