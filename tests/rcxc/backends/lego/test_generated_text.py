"""The listing and the NQC source. `UPDATE_GOLDEN=1 pytest` rewrites the golden files."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from bench import kernels_vs_nqc
from rcxc.backends.lego.nqc import tool
from rcxc.backends.lego.nqc.names import Names
from rcxc.build import build
from rcxc.errors import UserError
from tests.rcxc.backends.lego.running import both_targets, compiled, started

GOLDEN = Path(__file__).parent / "golden"
needs_nqc = pytest.mark.needs("nqc")


@both_targets
@pytest.mark.parametrize(("name", "output"), [("average", [75, 150, 225, 300, 300, 300]), ("patrol", [3])])
def test_golden_files_are_current_and_run(target, name, output):
    artifact = build(GOLDEN / f"{name}.py", target)
    for file, text in artifact.texts.items():
        if os.environ.get("UPDATE_GOLDEN"):
            (GOLDEN / file).write_text(text, encoding="utf-8")
        assert text == (GOLDEN / file).read_text(encoding="utf-8")
    assert started(artifact, 300).run_to_end() == output


@both_targets
def test_the_image_does_not_depend_on_the_path_or_the_line_endings(target, tmp_path):
    copy = tmp_path / "käfer 2" / "other name.py"
    copy.parent.mkdir()
    copy.write_bytes(
        (GOLDEN / "patrol.py").read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert build(copy, target).image == build(GOLDEN / "patrol.py", target).image


@needs_nqc
def test_the_saved_source_compiles_to_the_same_image(tmp_path):
    artifact = build(GOLDEN / "patrol.py", "nqc")
    (tmp_path / "a.nqc").write_text(artifact.texts["patrol.nqc"], encoding="utf-8")
    subprocess.run(["nqc", "-TRCX2", "-Oa.rcx", "a.nqc"], cwd=tmp_path, check=True)
    assert (tmp_path / "a.rcx").read_bytes() == artifact.image


@needs_nqc
def test_awkward_names_and_comments_stay_harmless():
    names = [
        "sub",
        "repeat",
        "main",
        "int_",
        "Wait",
        "OUT_A",
        "_init",
        "__asm",
        "größe",
        "grosse",
        "速度",
        "until",
        "t",
    ]
    lines = [f'{name} = eye.raw() + {i}  # */ /* " \x0c #define ä \\' for i, name in enumerate(names)]
    source = "\n".join(
        ["eye = LightSensor(Port.S1)", *lines, "wait(10)", *(f"print({name})" for name in names)]
    )
    artifact = compiled(source, "nqc")
    assert started(artifact, 0).run_to_end() == list(range(len(names)))
    assert "int Wait_;" in artifact.texts["robot.nqc"]


@both_targets
def test_a_list_can_index_itself(target):
    source = """
        n = LightSensor(Port.S1).raw()
        items = [n, 3, 0, 1]
        print(items[(items[(items[n & 3] + 1) & 3] * 3) & 3])
    """
    assert started(compiled(source, target), 2).run_to_end() == [3]


@needs_nqc
def test_no_name_of_nqcs_api_is_ever_used():
    api = subprocess.run(["nqc", "-TRCX2", "-api"], capture_output=True, check=True).stdout.decode("latin-1")
    scope = Names()
    names = [scope.claim(word) for word in sorted(set(re.findall(r"[A-Za-z_]\w*", api)))]
    uses = "".join(f"{{ int {name}; {name} = 1; }}\n" for name in names)
    assert len(tool.run_nqc(shutil.which("nqc"), f"task main() {{\n{uses}}}\n").tasks[0]) > 5 * len(names)


def test_an_nqc_that_cannot_run_gives_one_message(tmp_path):
    with pytest.raises(UserError, match="cannot run"):
        tool.run_nqc(str(tmp_path / "nqc"), "")


@needs_nqc
def test_the_kernels_agree_with_plain_nqc_and_meet_the_targets():
    means = kernels_vs_nqc.means([kernels_vs_nqc.compare(kernel) for kernel in kernels_vs_nqc.KERNELS])
    limits = (1.0, 1.25, 0.9, 1.03, 1.15, 1.25)  # Bytecodes and bytes, for each of `BUILDS`.
    assert all(mean <= limit for mean, limit in zip(means, limits, strict=True)), means


@needs_nqc
def test_nqc_reads_every_instruction_of_a_direct_image(tmp_path):
    artifact = build(GOLDEN / "patrol.py", "direct")
    (tmp_path / "a.rcx").write_bytes(artifact.image)
    listing = subprocess.run(["nqc", "-L", "a.rcx"], cwd=tmp_path, capture_output=True, check=True, text=True)
    starts = [int(offset) for offset in re.findall(r"^(\d+) ", listing.stdout, re.MULTILINE)]
    assert starts == [mark.start for mark in artifact.source_map.marks]
