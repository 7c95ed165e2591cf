import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_wheel_built_from_the_sdist_plays_the_demo_outside_the_checkout(tmp_path):
    skip = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "mutants")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=skip)
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", source], check=True, capture_output=True)
    (wheel,) = source.glob("dist/*.whl")
    shutil.unpack_archive(wheel, tmp_path / "installed", "zip")
    shutil.rmtree(source)
    # Without `site`, the editable install of the checkout is out of reach; its libraries are not.
    paths = os.pathsep.join(
        [str(tmp_path / "installed"), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    )
    demo = subprocess.run(
        [sys.executable, "-S", "-m", "bot", "demo", "--folder", "games"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": paths, "TZ": "Pacific/Auckland"},
        capture_output=True,
        text=True,
    )
    assert (demo.returncode, demo.stderr) == (0, "")
    # The demo rolls new dice each time, and now and then they wreck the whole field.
    assert "Best Charioteer: " in demo.stdout or "Nobody reached the end" in demo.stdout
    assert "It is arranged: sabotage" in demo.stdout
    assert len(list((tmp_path / "games" / "mails").glob("*-to-forum.eml"))) >= 5
