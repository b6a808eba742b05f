"""Writes pages as ALTO, PAGE, TIFF and PDF, and reads what `crnn` makes of them."""

import subprocess
import xml.etree.ElementTree as ET
import zlib

from runs import cer, tool

TOLERANCE = 0.05  # For the base model's own errors. One line out of order costs more.


def error_rate(sheet, text):
    return cer([sheet.text()], [" ".join(text.split())])


def named(root, name):
    return root.findall(f".//{{*}}{name}")


def upside_down(alto_file):
    """Whether each line's baseline runs from right to left, and that line's width."""
    for line in named(ET.parse(alto_file), "TextLine"):
        xs = [float(x) for x in line.get("BASELINE").replace(",", " ").split()[::2]]
        yield xs[-1] < xs[0], abs(xs[-1] - xs[0])


def pdf_text(file, *options):
    return subprocess.check_output([tool("pdftotext"), *options, file, "-"], text=True)


def describe(sheet, folder, write):
    """Saves the sheet with an XML file of its lines, and gives that."""
    sheet.save(folder / "scan.png")
    lines = [
        (text, box(a - 4, b - 4, c + 4, d + 4), [(a, d), (c, d)])
        for text, (a, b, c, d) in sheet.lines
    ]
    (folder / "scan.xml").write_text(write(lines, sheet.image.size))
    return folder / "scan.xml"


def save_book(path, sheets, **options):
    first, *rest = (sheet.image for sheet in sheets)
    first.save(path, save_all=True, append_images=rest, **options)
    return path


SIZE = (900, 700)


def points(corners, separator):
    return " ".join(f"{x:.0f}{separator}{y:.0f}" for x, y in corners)


def alto(lines, size=SIZE):
    body = "".join(
        f'<TextLine ID="l{i}" BASELINE="{points(baseline, " ")}">'
        f'<Shape><Polygon POINTS="{points(outline, " ")}"/></Shape>'
        + "<SP/>".join(f'<String CONTENT="{word}"/>' for word in text.split())
        + "</TextLine>\n"
        for i, (text, outline, baseline) in enumerate(lines)
    )
    return (
        '<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>'
        "<sourceImageInformation><fileName>scan.png</fileName></sourceImageInformation>"
        f'</Description><Layout><Page WIDTH="{size[0]}" HEIGHT="{size[1]}"><TextBlock>\n'
        f"{body}</TextBlock></Page></Layout></alto>"
    )


def page(lines, size=SIZE):
    body = "".join(
        f'<pc:TextLine id="l{i}"><pc:Coords points="{points(outline, ",")}"/>'
        f'<pc:Baseline points="{points(baseline, ",")}"/>'
        '<pc:TextEquiv index="2"><pc:Unicode>a guess</pc:Unicode></pc:TextEquiv>'
        f'<pc:TextEquiv index="1"><pc:Unicode>{text}</pc:Unicode></pc:TextEquiv></pc:TextLine>\n'
        for i, (text, outline, baseline) in enumerate(lines)
    )
    return (
        '<pc:PcGts xmlns:pc="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">'
        f'<pc:Page imageFilename="C:\\a\\scan.png" imageWidth="{size[0]}" imageHeight="{size[1]}">'
        f"<pc:TextRegion>\n{body}</pc:TextRegion></pc:Page></pc:PcGts>"
    )


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def pdf_stream(data, entries=""):
    return f"<< /Length {len(data)} {entries} >>\nstream\n".encode() + data + b"\nendstream"


def pdf_image(image, data=None, coding="/FlateDecode"):
    entries = f"/Type /XObject /Subtype /Image /Width {image.width} /Height {image.height} "
    entries += f"/ColorSpace /DeviceGray /BitsPerComponent 8 /Filter {coding}"
    return pdf_stream(data or zlib.compress(image.tobytes()), entries)


def write_pdf(path, image, contents, entries, pages=1, catalog=""):
    """The pages share their resources: the stream `image` as /I, and Helvetica as /F."""
    kids = " ".join(f"{6 + i} 0 R" for i in range(pages))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {pages} >>",
        "<< /XObject << /I 4 0 R " + "".join(f"/Unused{i} 4 0 R " for i in range(pages)) + ">> "
        "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>",
        image,
        pdf_stream(contents.encode()),
        *[f"<< /Type /Page /Parent 2 0 R /Resources 3 0 R /Contents 5 0 R {entries} >>"] * pages,
    ]
    data, table = b"%PDF-1.7\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%b\nendobj\n" % (
            number,
            body.encode() if isinstance(body, str) else body,
        )
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer << /Size {size} /Root 1 0 R >>\nstartxref\n{len(data)}"
    path.write_bytes(data + end.encode() + b"\n%%EOF\n")
    return path


def pdf_words(file):
    """Each word, with its box in fractions of its page as that is shown."""
    words = []
    for sheet in named(ET.fromstring(pdf_text(file, "-bbox", "-cropbox")), "page"):
        size = [float(sheet.get(name)) for name in ("width", "height")] * 2
        for word in named(sheet, "word"):
            edges = [float(word.get(name)) for name in ("xMin", "yMin", "xMax", "yMax")]
            words.append(
                (word.text, [edge / length for edge, length in zip(edges, size, strict=True)])
            )
    return words
