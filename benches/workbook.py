"""Writes large.xlsx, a workbook of 100,000 rows, for files.R to read."""
import random
import zipfile

ROOT = "http://schemas.openxmlformats.org"
SHEETS, LINKS = f"{ROOT}/spreadsheetml/2006/main", f"{ROOT}/officeDocument/2006/relationships"
WORDS = ["id", "x", "y", "group", "north", "south", "east", "west"]


def links(*targets):
    each = "".join(f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="{to}"/>' for kind, to in targets)
    return f'<Relationships xmlns="{ROOT}/package/2006/relationships">{each}</Relationships>'


def row(number, values):
    def cell(column, value):
        kind, value = (' t="s"', WORDS.index(value)) if value in WORDS else ("", value)
        return f'<c r="{column}{number}"{kind}><v>{value}</v></c>'

    return f'<row r="{number}">{"".join(map(cell, "ABCD", values))}</row>'


random.seed(1)
rows = [WORDS[:4]] + [[at, random.gauss(0, 1), at % 2, random.choice(WORDS[4:])] for at in range(100_000)]
cells = "".join(row(number, values) for number, values in enumerate(rows, 1))
parts = {
    "[Content_Types].xml": f'<Types xmlns="{ROOT}/package/2006/content-types"/>',
    "_rels/.rels": links(("officeDocument", "xl/workbook.xml")),
    "xl/_rels/workbook.xml.rels": links(("worksheet", "sheet.xml"), ("sharedStrings", "sharedStrings.xml")),
    "xl/workbook.xml": f'<workbook xmlns="{SHEETS}" xmlns:r="{LINKS}"><sheets><sheet name="data" sheetId="1" r:id="worksheet"/></sheets></workbook>',
    "xl/sharedStrings.xml": f'<sst xmlns="{SHEETS}">{"".join(f"<si><t>{word}</t></si>" for word in WORDS)}</sst>',
    "xl/sheet.xml": f'<worksheet xmlns="{SHEETS}"><sheetData>{cells}</sheetData></worksheet>',
}
with zipfile.ZipFile("large.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
    for name, text in parts.items():
        book.writestr(name, text)
