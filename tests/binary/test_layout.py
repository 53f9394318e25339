"""CMake keeps the layers apart; this keeps the folders of `app` in the order that the docs give."""

import re

from conftest import ROOT

ORDER = [
    "health",
    "report_data",
    "events",
    "conversation",
    "import",
    "review",
    "intake",
    "retrieval",
    "code_map",
    "app",
]


def test_a_folder_of_app_includes_only_those_below_it():
    files = list((ROOT / "src/app").rglob("*.?pp"))
    assert {file.parent.name for file in files} == set(ORDER)
    for file in files:
        for folder in re.findall(r'#include "app/(\w+)/', file.read_text()):
            assert ORDER.index(folder) >= ORDER.index(file.parent.name), f"{file} includes {folder}"
