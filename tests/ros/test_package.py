import re
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "plugins/ros"


def test_the_package_has_the_project_s_version():
    [version] = re.findall(r'(?m)^version = "(.*)"', (ROOT / "pyproject.toml").read_text())
    assert ElementTree.parse(PACKAGE / "package.xml").findtext("version") == version
    assert f'version="{version}"' in (PACKAGE / "setup.py").read_text()


def test_the_package_declares_what_it_imports_and_ros2_launch():
    declared = {
        item.text for item in ElementTree.parse(PACKAGE / "package.xml").iter("exec_depend")
    }
    sources = "".join(path.read_text() for path in PACKAGE.glob("*/*.py"))
    imported = set(re.findall(r"(?m)^from (\w+)\.(?:msg|actions|qos) ", sources))
    assert imported - declared == {"hri_msgs"}  # The node works without it.
    assert "ros2launch" in declared
