"""Writes a Word file and a workbook with the usual libraries, and two that are hostile."""

import datetime
import zipfile

import docx
import openpyxl

letter = docx.Document()
letter.add_heading("Lease")
letter.add_paragraph("The landlord is ").add_run("Señora Ortiz & Co.").bold = True
for cell, text in zip(letter.add_table(1, 2).rows[0].cells, ["Deposit", "900"], strict=True):
    cell.text = text
letter.save("Notes/Lease.DOCX")

book = openpyxl.Workbook()
book.active.title = "Car"
for row in [["Job", "Day", "Cost"], [], ["Tyres", datetime.date(2026, 3, 1), 0.1 + 0.2]]:
    book.active.append(row)
book.create_sheet("Empty")
book.save("Notes/costs.xlsx")
book.active["XFD1048576"] = "far away"
book.save("Notes/vast.xlsx")

with zipfile.ZipFile("Notes/bomb.docx", "w", zipfile.ZIP_DEFLATED) as bomb:
    bomb.writestr("word/document.xml", "<w:t>" + "a" * (40 << 20) + "</w:t>")
