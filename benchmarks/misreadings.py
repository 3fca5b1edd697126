"""Make OCR misreadings: print words from a list badly, and let Tesseract read them.

usage: misreadings.py WORDLIST LANGUAGE PAGES SEED > pairs.tsv
LANGUAGE is Tesseract's, such as deu or eng.
Needs Pillow and Debian's tesseract-ocr, its language pack, fonts-dejavu-core and fonts-liberation.
"""

import io
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from rapidfuzz.distance import Levenshtein

FONTS = [
    "DejaVuSans",
    "DejaVuSerif",
    "LiberationSerif-Regular",
    "LiberationSans-Regular",
    "LiberationMono-Regular",
]
LINES = 40
WORDS_PER_LINE = 5


def bad_print(lines, rng):
    font = ImageFont.truetype(rng.choice(FONTS), 32)
    page = Image.new("L", (2000, 56 * LINES + 60), 255)
    for number, line in enumerate(lines):
        ImageDraw.Draw(page).text((30, 30 + 56 * number), "   ".join(line), font=font, fill=0)
    scale = rng.uniform(0.24, 0.42)
    page = page.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 1.6)))
    page = page.resize((int(page.width * scale), int(page.height * scale)), Image.BILINEAR)
    noise = np.random.default_rng(rng.getrandbits(32)).normal(
        0, rng.uniform(2, 16), (page.height, page.width)
    )
    page = Image.fromarray(np.clip(np.asarray(page) + noise, 0, 255).astype(np.uint8))
    return (
        page.resize((page.width * 2, page.height * 2), Image.BICUBIC)
        if rng.random() < 0.5
        else page
    )


def read(page, language):
    image = io.BytesIO()
    page.save(image, "PNG")
    command = ["tesseract", "-", "-", "-l", language, "--psm", "6"]
    done = subprocess.run(
        command,
        input=image.getvalue(),
        capture_output=True,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
    )
    return [line.split() for line in done.stdout.decode().splitlines() if line.strip()]


def main(word_list, language, pages, seed):
    rng = random.Random(int(seed))
    words = [word for word in Path(word_list).read_text(encoding="utf-8").split() if word.isalpha()]
    known = {word.lower() for word in words}
    print("misread\tmeant")
    for _ in range(int(pages)):
        lines = [rng.sample(words, WORDS_PER_LINE) for _ in range(LINES)]
        for printed, seen in zip(lines, read(bad_print(lines, rng), language), strict=False):
            for meant, misread in zip(printed, seen, strict=False):
                errors = Levenshtein.distance(meant.lower(), misread.lower())
                if misread.isalnum() and misread.lower() not in known and errors <= len(meant) // 2:
                    print(misread, meant, sep="\t", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
