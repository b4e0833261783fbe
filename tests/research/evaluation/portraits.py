"""Small data sets made of the two public-domain portraits."""

from PIL import Image, ImageOps


def save_photos(folder, portrait, count):
    """Each a little different, as photos of one sitting are."""
    folder.mkdir(parents=True)
    for number in range(count):
        image = Image.open(portrait).convert("RGB").rotate(2 * number)
        (ImageOps.mirror(image) if number % 2 else image).save(folder / f"{number + 1}.jpg")
