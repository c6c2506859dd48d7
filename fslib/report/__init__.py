"""The HTML report, its figures and the workbook."""
