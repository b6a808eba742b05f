"""Clean, ordinary lines of the kinds that prose lacks, drawn by Pillow.

The texts are model-written. The base model has seen none of these fonts.
"""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from runs import ROOT

WIDE = ["IBMPlexSans-Regular.ttf", "IBMPlexSans-Bold.ttf", "IBMPlexMono-Regular.ttf"]
EUROPEAN = [*WIDE, "Ubuntu-R.ttf"]
ASCII = [*EUROPEAN, "Halant-Regular.ttf", "DavidLibre-Regular.ttf"]

# Each kind's fonts, Tesseract's languages for it, and its texts.
KINDS = {
    "capitals": (
        ASCII,
        "eng",
        "SUBTOTAL|CHANGE DUE|NO SMOKING|PUSH|COST|MEMO|GATE 14|THANK YOU, COME AGAIN|VAT NO 4471|"
        "CHAPTER THE SECOND|TICKETS MUST BE SHOWN ON REQUEST AT EVERY STOP",
    ),
    "Cyrillic capitals": (EUROPEAN, "rus", "КАССОВЫЙ ЧЕК|ВХОД СО ДВОРА|ГЛАВА ПЕРВАЯ|ИТОГО 450"),
    "Latin among Cyrillic": (
        EUROPEAN,
        "rus+eng",
        "Вставьте карту microSD в разъём|Документ сохранён в Word|Ноутбук Lenovo снова в наличии|"
        "Пароль от сети WiFi написан на двери|Формат JPEG не поддерживается",
    ),
    "lone characters": (ASCII, "eng", "0|2|3|6|8|A|B|E|H|K|M|P|T|e|a"),
    "addresses": (
        ASCII,
        "eng",
        "anna.berg@example.org|sales_team7@shop.example.com|https://docs.example.net/guide/start.html|"
        "http://example.com/find?q=maps&page=3|www.example.org/~kim/notes_v3.txt|"
        "D:\\Data\\scans\\page12.png|198.51.100.7:443|#news @editor",
    ),
    "prices and dates": (
        EUROPEAN,
        "eng",
        "£12.50 per day|¥3600|$2,075.40|27/11/2019|2021-06-30 14:05|18 °C ± 0.2|© 2019 Nordia® Inc|"
        "3 x 4.20 = 12.60|€7,95",
    ),
    "Vietnamese": (
        WIDE,
        "vie",
        "Chúng tôi sẽ trở lại vào tuần tới|Những quyển sách này được giữ ở tầng hai|"
        "Xin vui lòng đợi một lát|KHÔNG ĐƯỢC ĐỖ XE TRƯỚC CỔNG",
    ),
}


def draw(text, font_name, size=32):
    font = ImageFont.truetype(next(ROOT.glob(f".env/*/fonts/**/{font_name}")), size)
    image = Image.new("L", (round(font.getlength(text)) + size // 2, round(1.45 * size)), 255)
    ImageDraw.Draw(image).text((size // 4, 1.1 * size), text, font=font, fill=0, anchor="ls")
    return image


def write_kind(kind, folder):
    fonts, _, texts = KINDS[kind]
    folder.mkdir(parents=True)
    for i, (text, font) in enumerate((t, f) for t in texts.split("|") for f in fonts):
        draw(text, font).save(folder / f"{i:03}.png")
        (folder / f"{i:03}.gt.txt").write_text(text)
    return folder


def write_bare_paper(folder):
    folder.mkdir(parents=True)
    random = np.random.default_rng(1)
    for i, grain in enumerate([0, 1, 3, 5, 8, 12, 20]):
        tones = random.normal(random.uniform(180, 240), grain, (48, 300))
        Image.fromarray(tones.clip(0, 255).astype(np.uint8)).save(folder / f"{i}.png")
        (folder / f"{i}.gt.txt").write_text("")
    return folder
