"""A folder of pictures for the printed cards, and their backs."""

import base64
import io
import re

import pytest
from PIL import Image, PngImagePlugin

from interpreter import RulesError, load
from interpreter.cli import main
from interpreter.rulebook import cards_html, pictures, read_pictures
from rulelang.source import Source

SCRIPT = "</style><script>alert(1)</script>"


@pytest.fixture(scope="module")
def deal():
    return load("deal")


def paint(folder, *names, size=(30, 20), **options):
    for name in names:
        Image.new("RGB", size, "red").save(folder / name, **options)


def embedded(picture):
    return base64.b64decode(picture.url.partition(",")[2])


def test_a_file_is_named_after_a_card_its_title_its_kind_or_a_back(deal, tmp_path):
    paint(tmp_path, "Just Say No!.JPG", "money.png", "money-10.webp", "baltic avenue.gif")
    paint(tmp_path, "back.png", "back_reserve.bmp")
    for clutter in ("._money.png", ".DS_Store", "Thumbs.db", "my.rules"):
        (tmp_path / clutter).write_bytes(b"\0")
    found = read_pictures(deal, tmp_path)
    assert {name: each.file.stem for name, each in found.cards.items()} == {
        **dict.fromkeys(["money_1", "money_2", "money_3", "money_4", "money_5", "note"], "money"),
        "money_10": "money-10",
        "just_say_no": "Just Say No!",
        "baltic": "baltic avenue",
    }
    assert {zone: each.file.stem for zone, each in found.backs.items()} == {
        "deck": "back",
        "reserve": "back_reserve",
    }
    assert cards_html(deal, pictures=found).count("data:image/") == 4  # Once each, and no backs.


def test_every_wrong_file_is_named_with_its_cause(deal, tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_BYTES", 100_000)
    paint(tmp_path, "birthdy.png", "house.png", "house.jpg")
    Image.effect_noise((99, 99), 50).save(tmp_path / "hotel.png")
    (tmp_path / "hotel.png").write_bytes((tmp_path / "hotel.png").read_bytes()[:4000])
    (tmp_path / "jackpot.svg").write_text(f"<svg>{SCRIPT}</svg>")
    (tmp_path / "note.png").write_text(SCRIPT)
    (tmp_path / "pass_go.jpg").write_bytes(bytes(100_001))
    Image.new("1", (9000, 8000)).save(tmp_path / "sly_deal.png")
    (tmp_path / "wild_any.png").mkdir()
    with pytest.raises(RulesError) as failure:
        read_pictures(deal, tmp_path)
    causes = [
        "birthdy.png` is not named after a card.*birthday",
        "hotel.png` is damaged",
        "house.jpg` and .*house.png` are pictures of the same",
        "jackpot.svg` is not a PNG",
        "note.png` is not a PNG",
        "pass_go.jpg` is too large.*MB",
        "sly_deal.png` is too large.*megapixels",
        "wild_any.png` is not a file",
    ]
    for cause, problem in zip(causes, failure.value.problems, strict=True):
        assert re.search(cause, str(problem))


@pytest.mark.parametrize(("name", "cause"), [("", "holds no pictures"), ("gone", "cannot be read")])
def test_a_folder_without_pictures_is_an_error(deal, tmp_path, name, cause):
    with pytest.raises(RulesError, match=cause):
        read_pictures(deal, tmp_path / name)


def test_only_pixels_reach_the_page(deal, tmp_path):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("comment", SCRIPT)
    Image.new("RGBA", (9, 9)).save(tmp_path / "house&;'().png", pnginfo=notes)
    paint(tmp_path, "hotel.jpg", comment=SCRIPT)
    with (tmp_path / "hotel.jpg").open("ab") as file:
        file.write(SCRIPT.encode())
    found = read_pictures(deal, tmp_path)
    assert len(found.cards) == 2 and not any(b"script" in embedded(each) for each in found.cards.values())
    page = cards_html(deal, pictures=found, backs=True)
    assert "<script" not in page and "house&" not in page and tmp_path.name not in page


def test_pictures_come_out_upright_small_and_in_their_own_shades(deal, tmp_path):
    sideways = Image.Exif()
    sideways[0x0112] = 6
    paint(tmp_path, "house.jpg", size=(3000, 1500), exif=sideways)
    Image.new("I;16", (9, 9), 0x8000).save(tmp_path / "hotel.png")
    Image.new("CMYK", (9, 9), (0, 255, 255, 0)).save(tmp_path / "note.jpg")
    Image.new("P", (9, 9)).save(tmp_path / "baltic.gif", transparency=0)
    shown = {
        name: Image.open(io.BytesIO(embedded(each)))
        for name, each in read_pictures(deal, tmp_path).cards.items()
    }
    assert shown["house"].size == (520, 1040)
    assert shown["hotel"].getpixel((4, 4)) == pytest.approx((128, 128, 128), abs=3)
    assert shown["note"].getpixel((4, 4)) == pytest.approx((255, 0, 0), abs=3)
    assert shown["baltic"].getpixel((4, 4))[3] == 0


def test_a_title_on_a_back_stays_text():
    page = cards_html(load(Source("my.rules", 'extends deal\nedition "<i>Mine"')), backs=True)
    assert "<b>&lt;i&gt;Mine</b>" in page and "<i>" not in page


def test_the_command_says_which_pictures_it_leaves_out(tmp_path, capsys):
    rules, out = tmp_path / "my.rules", tmp_path / "cards.html"
    rules.write_text(
        f'extends deal\ncard essay:\n    text "{"Many words. " * 90}"\ncard plain:\n    text "Few."'
    )
    paint(tmp_path, "essay.png", "plain.png", "house.png", "back.png")
    command = ["rulebook", str(rules), "--changed", "--pictures", str(tmp_path), "--out", str(out)]
    assert main(command) == 0
    said = capsys.readouterr().err
    assert "card essay leave no room" in said and "house.png` is of a card" in said and "add --backs" in said
    assert out.read_text(encoding="utf-8").count('class="card-picture') == 1
    assert main([*command, "--backs"]) == 0 and "long edge" in capsys.readouterr().err
    assert out.read_text(encoding="utf-8").count('class="back"') == 2
