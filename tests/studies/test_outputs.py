import base64
import csv
import io
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

TITLES = ["=1+1", " @x;-2", "<script>alert(1)</script>", "[bold]$a_b^$ `x` 札"]


@pytest.fixture
def odd(race, write):
    cards = "".join(
        f'card odd_{at}:\n    title "{title}"\n    play: me wins\n' for at, title in enumerate(TITLES)
    )
    return write(f"extends race\n{cards}")


class Page(HTMLParser):
    def __init__(self, name):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(Path(name).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data

    def plots(self):
        """The words of each plot. Every address must be one."""
        start = "data:image/svg+xml;base64,"
        assert all(each.startswith(start) for each in self.addresses)
        return [
            "".join(ElementTree.fromstring(base64.b64decode(each[len(start) :])).itertext())
            for each in self.addresses
        ]


def test_titles_stay_text_in_the_terminal(odd, study):
    out = study("simulate", odd)[1]
    assert all(title.strip() in out for title in TITLES)


def test_the_csv_holds_the_figures_and_no_formula(odd, study, figures):
    text = study("simulate", odd, "--csv")[1]
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [int(row["count"]) for row in rows if row["measure"] == "seat"] == figures("simulate", odd)["wins"]
    assert {"'=1+1", "'@x;'-2"} <= {row["title"] for row in rows}
    assert not re.search(r'(^|[,;"])\s*(?!-[0-9.]+,)[=+@-]', text, re.MULTILINE)  # A number is no formula.
    worth = {row["subject"]: float(row["value"]) for row in rows if row["measure"] == "effect"}
    assert worth["dash"] == figures("simulate", odd)["cards"]["dash"]["effect"]["value"]
    study("simulate", odd, "--csv", "out.csv")
    assert Path("out.csv").read_bytes() == text.encode("utf-8-sig")


def test_the_report_stands_alone_and_its_command_repeats_it(odd, study, cli):
    code, out, _ = study("simulate", odd, "--report", "r.html", "--players", 3, "--seed", 4)
    page = Page("r.html")
    assert code == 0
    assert not page.tags & {"script", "link"}
    assert all(title in page.text for title in TITLES)
    overview, ranking, cards = page.plots()
    assert "What each card is worth" in ranking
    assert "Wins by seat" in overview
    assert all(title.strip() in cards for title in TITLES)
    command = shlex.split(page.text.rpartition("again:")[2])
    assert cli(*command[1:], "--jobs", 1)[1] == out


def test_a_sweep_and_a_comparison_have_reports(race, odd, study):
    assert study("simulate", race, "--sweep", "goal=1..2", "--report", "r.html", "--games", 1)[0] == 0
    assert "goal" in Page("r.html").plots()[0]
    assert study("compare", race, "--with", odd, "--report", "r.html", "--plot", "p.png")[0] == 0
    page = Page("r.html")
    assert "script" not in page.tags
    assert all(part in page.text for part in ("Rules and texts that differ", "scenario ", "What is noise"))
    assert all("my.rules" in plot for plot in page.plots())
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("option", "name"), [("--report", "a.html"), ("--csv", "a.csv"), ("--plot", "a.svg")]
)
def test_a_file_that_no_study_wrote_is_kept(race, write, study, option, name):
    code, out, err = study("simulate", race, option, write("mine", name))
    assert (code, out, Path(name).read_text(encoding="utf-8")) == (2, "", "mine")
    assert "--force" in err


def test_a_study_replaces_its_own_files(race, write, study):
    words = ("simulate", race, "--csv", write("mine", "a.csv"), "--plot", "a.svg", "--games")
    assert study(*words, 5, "--force")[0] == 0
    assert study(*words, 6)[0] == 0
    assert "6 games" in Path("a.svg").read_text(encoding="utf-8")
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "a.svg", "race.rules"]
