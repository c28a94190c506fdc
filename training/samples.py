"""Makes the photos in samples/: `python -m training.samples`."""

from pathlib import Path

from PIL import Image

from training.pages import Script, evening, filled, own_form, photographed

FOLDER = Path(__file__).parents[1] / "samples"


def scripts() -> dict[str, Script]:
    mistake = evening(5, 9)
    mistake.rows[2] = ["71", "", "1", "28", "", "", "♣"]  # less than 33 is worth 2
    mistake.razem = ("", "")
    return {"totals": evening(1, 14), "tricks": evening(2, 12, True, ("BABCIA", "JANEK")), "mistake": mistake}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for seed, (name, script) in enumerate(scripts().items()):
        photo = photographed(filled(own_form(colour=name != "tricks"), script, seed), seed)
        Image.fromarray(photo).save(FOLDER / f"{name}.jpg", quality=75)


if __name__ == "__main__":
    main()
